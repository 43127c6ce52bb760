package io.o2lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TestDatabase extends OnBothDatabases {
    @Test
    void aNewerCatalogIsRefusedUntouched() throws IOException {
        try (Database again = lake.reopen()) {
            assertThat(new Catalog(again).lake().secret())
                    .isEqualTo(catalog.lake().secret());
        }
        lake.database.update("""
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', 1, 'o2', 1, TRUE)
                """);
        long migrations = lake.database.number("SELECT count(*) FROM flyway_schema_history");

        assertThatThrownBy(lake::reopen)
                .isInstanceOf(CatalogException.class)
                .hasMessage("The catalog was written by a newer release: upgrade to open it");
        assertThat(lake.database.number("SELECT count(*) FROM flyway_schema_history"))
                .isEqualTo(migrations);
        assertThat(catalog.streams().list("default")).containsExactly(app);
    }

    @Test
    void aListingReadsOnlyItsPartOfTheTimeIndex() {
        lake.database.update(TestingCatalog.withNumbers(20_000) + """
                INSERT INTO file_list (org, stream, date, file, min_ts, max_ts, records, original_size, compressed_size, index_size, updated_at, stream_id, added_version, bounds)
                SELECT 'default', 'default/logs/app', '', 'f' || n, n * 600000000, n * 600000000, 1, 1, 1, 1, 0, ?, 0, '' FROM numbers
                """, app.id());
        long from = 100 * FileKey.HOUR_MICROS;
        long to = from + FileKey.HOUR_MICROS - 1;
        assertThat(catalog.files().list(app, 0, from, to)).hasSize(6);

        boolean sqlite = dialect == Dialect.SQLITE;
        Supplier<String> plan = () -> String.join(
                "\n",
                lake.database.list(
                        row -> row.getString(sqlite ? 4 : 1),
                        (sqlite ? "EXPLAIN QUERY PLAN " : "EXPLAIN ") + FileList.IN_RANGE,
                        app.id(),
                        from,
                        to + FileKey.HOUR_MICROS,
                        to,
                        0L,
                        0L));
        String bothEnds = sqlite
                ? "USING INDEX file_list_by_time \\(stream_id=\\? AND max_ts>\\? AND max_ts<\\?\\)"
                : "file_list_by_time.*\\s+Index Cond: .*stream_id =.*max_ts >=.*max_ts <=";
        assertThat(plan.get()).containsPattern(bothEnds);
        lake.database.update("ANALYZE");
        assertThat(plan.get()).containsPattern(bothEnds);
    }
}
