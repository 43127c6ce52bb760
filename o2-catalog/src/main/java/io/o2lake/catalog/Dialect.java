package io.o2lake.catalog;

/** The little SQL in which the two databases differ. */
public enum Dialect {
    SQLITE("INTEGER PRIMARY KEY AUTOINCREMENT", "CAST(unixepoch('subsec') * 1000000 AS INTEGER)", "max", "", ""),
    // A stable clock, unlike clock_timestamp(), lets a comparison with it use an index.
    POSTGRESQL(
            "BIGSERIAL PRIMARY KEY",
            "CAST(extract(epoch FROM statement_timestamp()) * 1000000 AS BIGINT)",
            "greatest",
            "FOR UPDATE",
            "FOR UPDATE SKIP LOCKED");

    final String serialKey;
    final String now;
    final String greatest;
    final String forUpdate;
    final String skipLocked;

    Dialect(String serialKey, String now, String greatest, String forUpdate, String skipLocked) {
        this.serialKey = serialKey;
        this.now = now;
        this.greatest = greatest;
        this.forUpdate = forUpdate;
        this.skipLocked = skipLocked;
    }
}
