package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.format.record.StreamSettings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** The one row that is about the lake as a whole. */
public final class LakeRow {
    static final int RESTORING_VERSION = -2;

    public enum State {
        NEW,
        /** It holds a backup, whose file list has yet to be rebuilt. */
        RESTORING,
        /** It belongs to a store. */
        ATTACHED
    }

    private final Database database;

    LakeRow(Database database) {
        this.database = database;
    }

    public LakeSettings settings() {
        return database.find(LakeRow::settings, "SELECT * FROM lake").orElseThrow();
    }

    private static LakeSettings settings(ResultSet row) throws SQLException {
        return new LakeSettings(
                row.getString("id"), row.getInt("version"), row.getInt("retention_days"), row.getLong("max_bytes"));
    }

    /** What the nodes of a cluster know each other by. */
    public String secret() {
        return database.find(row -> row.getString(1), "SELECT secret FROM lake").orElseThrow();
    }

    public void setDefaultRetention(int days) {
        checkArgument(
                days > 0 && days <= StreamSettings.MAX_RETENTION_DAYS,
                "the default retention is 1 to %s days",
                StreamSettings.MAX_RETENTION_DAYS);
        database.update("UPDATE lake SET retention_days = ?, version = version + 1", days);
    }

    public void setMaxBytes(long maxBytes) {
        checkArgument(maxBytes >= 0, "the cap on size cannot be negative");
        database.update("UPDATE lake SET max_bytes = ?, version = version + 1", maxBytes);
    }

    public State state() {
        long described = database.number("SELECT described_version FROM lake");
        if (described == RESTORING_VERSION) {
            return State.RESTORING;
        }
        return described < 0 ? State.NEW : State.ATTACHED;
    }

    /** The settings, if the store lacks their current version. */
    public Optional<LakeSettings> undescribed() {
        return database.find(LakeRow::settings, "SELECT * FROM lake WHERE described_version < version");
    }

    public void markDescribed(LakeSettings settings) {
        database.update("UPDATE lake SET described_version = <greatest>(described_version, ?)", settings.version());
    }
}
