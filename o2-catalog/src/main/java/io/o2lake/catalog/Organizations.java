package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.o2lake.catalog.access.AccessException;
import io.o2lake.catalog.access.Organization;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Organizations and their quotas. One also comes to be with its first stream or account. */
public final class Organizations {
    private static final int MAX_LABEL_LENGTH = 200;

    private final Database database;

    Organizations(Database database) {
        this.database = database;
    }

    /** The name in lower case, if an organization can have it. */
    public static String checkName(String name) {
        try {
            return new StreamName(name.toLowerCase(Locale.ROOT), "any").org();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Bad organization: " + e.getMessage(), e);
        }
    }

    public List<Organization> list() {
        return database.list(Organizations::read, "SELECT * FROM organizations ORDER BY name");
    }

    public Organization get(String name) {
        return database.find(Organizations::read, "SELECT * FROM organizations WHERE name = ?", checkName(name))
                .orElseThrow(() ->
                        new AccessException(AccessException.Reason.NOT_FOUND, "There is no organization " + name));
    }

    private static Organization read(ResultSet row) throws SQLException {
        String name = row.getString("name");
        return new Organization(
                name, requireNonNullElse(row.getString("label"), name), row.getLong("ingest_bytes_per_second"));
    }

    public Organization create(String name, String label) {
        checkArgument(
                label.length() <= MAX_LABEL_LENGTH
                        && CharMatcher.javaIsoControl().matchesNoneOf(label),
                "An organization's name has at most %s characters, and no control character",
                MAX_LABEL_LENGTH);
        String org = checkName(name);
        if (database.update(
                        "INSERT INTO organizations (name, label) VALUES (?, ?) ON CONFLICT (name) DO NOTHING",
                        org,
                        label)
                == 0) {
            throw new AccessException(
                    AccessException.Reason.TAKEN, "The organization %s exists already".formatted(org));
        }
        return new Organization(org, label, 0);
    }

    /** 0 lifts the quota. */
    public Organization setQuota(String name, long ingestBytesPerSecond) {
        checkArgument(ingestBytesPerSecond >= 0, "A quota cannot be negative");
        Organization org = get(name);
        database.inTransaction(handle -> {
            Accounts.nextVersion(handle);
            return handle.execute(
                    "UPDATE organizations SET ingest_bytes_per_second = ? WHERE name = ?",
                    ingestBytesPerSecond,
                    org.name());
        });
        return new Organization(org.name(), org.label(), ingestBytesPerSecond);
    }
}
