package io.o2lake.bench.planning;

import static com.google.common.base.Preconditions.checkState;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/**
 * Adds rows to {@code file_list} for files that do not exist, as many in each hour, on both sides of one hour. They
 * are copies of a real file's row, and so as wide.
 */
record FileRows(Connection catalog, Instant hour) {
    static final int FILES_AN_HOUR = 100;
    static final long RECORDS_A_FILE = 1000;

    private static final long FILE_MICROS = TimeUnit.HOURS.toMicros(1) / FILES_AN_HOUR;
    private static final String COUNT = "SELECT count(*) FROM file_list";

    /** Replaces the rows that were added before, so that the table has so many in all. */
    void fillTo(long rows) throws SQLException {
        try (Statement statement = catalog.createStatement()) {
            statement.execute("DELETE FROM file_list WHERE file LIKE 'absent-%'");
            long missing = rows - number(catalog, COUNT);
            long first = ChronoUnit.MICROS.between(Instant.EPOCH, hour) - (missing - FILES_AN_HOUR) / 2 * FILE_MICROS;
            statement.execute("""
            WITH RECURSIVE starts (micros) AS (
                SELECT CAST(%1$s AS BIGINT) UNION ALL SELECT micros + %3$s FROM starts WHERE micros + %3$s < %2$s)
            INSERT INTO file_list (org, stream, date, file, min_ts, max_ts, records, original_size, compressed_size,
                index_size, updated_at, stream_id, added_version, bounds)
            SELECT org, stream, date, 'absent-' || micros || '.parquet', micros, micros + %3$s - 1, %4$s, original_size,
                compressed_size, index_size, updated_at, stream_id, added_version, bounds
            FROM starts, (SELECT * FROM file_list WHERE NOT deleted ORDER BY id LIMIT 1) model
            """.formatted(first, first + missing * FILE_MICROS, FILE_MICROS, RECORDS_A_FILE));
            // What each database would soon do by itself, and so in the midst of the timing.
            statement.execute(
                    catalog.getMetaData().getDatabaseProductName().equals("SQLite")
                            ? "PRAGMA wal_checkpoint(TRUNCATE)"
                            : "VACUUM ANALYZE file_list");
            checkState(number(catalog, COUNT) == rows, "file_list does not have %s rows", rows);
        }
    }

    /** Reads to the end, as Trino would otherwise be told to cancel the query. */
    static long number(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            long number = result.getLong(1);
            checkState(!result.next(), "%s gives several rows", sql);
            return number;
        }
    }
}
