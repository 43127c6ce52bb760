package io.o2lake.catalog;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Destinations and templates, whose definitions are the scheduler's business. */
public final class NoticeSettings {
    public static final int MAX_OF_A_KIND = 1000;

    public enum Kind {
        DESTINATION,
        TEMPLATE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param file empty unless it comes from one */
    public record Setting(String org, Kind kind, String name, String file, String definition) {}

    private final Database database;

    NoticeSettings(Database database) {
        this.database = database;
    }

    public List<Setting> list(String org, Kind kind) {
        return select("org = ? AND kind = ?", org, kind.name());
    }

    public Optional<Setting> find(String org, Kind kind, String name) {
        return select("org = ? AND kind = ? AND name = ?", org, kind.name(), name).stream()
                .findFirst();
    }

    public List<Setting> fromFiles() {
        return select("file <> ''");
    }

    private List<Setting> select(String condition, Object... arguments) {
        return database.list(
                row -> new Setting(
                        row.getString(1),
                        Kind.valueOf(row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)),
                "SELECT org, kind, name, file, definition FROM notice_settings WHERE " + condition + " ORDER BY name",
                arguments);
    }

    public void put(Setting setting) {
        if (database.number(
                        "SELECT count(*) FROM notice_settings WHERE org = ? AND kind = ? AND name <> ?",
                        setting.org(),
                        setting.kind().name(),
                        setting.name())
                >= MAX_OF_A_KIND) {
            throw new LimitExceededException("Organization %s has reached the limit of %s %ss"
                    .formatted(setting.org(), MAX_OF_A_KIND, setting.kind()));
        }
        database.update(
                """
                INSERT INTO notice_settings VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (org, kind, name) DO UPDATE SET file = excluded.file, definition = excluded.definition
                """, setting.org(), setting.kind().name(), setting.name(), setting.file(), setting.definition());
    }

    public void delete(Setting setting) {
        database.update(
                "DELETE FROM notice_settings WHERE org = ? AND kind = ? AND name = ?",
                setting.org(),
                setting.kind().name(),
                setting.name());
    }
}
