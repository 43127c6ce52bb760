package io.o2lake.connector;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.o2lake.ingester.TestingLake;
import io.trino.spi.StandardErrorCode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeQueries.Shared.class)
final class TestSchemaEvolution {
    private final LakeQueries queries;
    private final TestingLake lake;

    TestSchemaEvolution(LakeQueries queries) {
        this.queries = queries;
        this.lake = queries.lake();
    }

    @Test
    void testANewColumnIsNullInOlderRows() throws IOException {
        lake.ingest("growing", "{\"n\":1,\"message\":\"early\"}");
        lake.flush();
        lake.ingest("growing", "{\"n\":2}");
        lake.ingest("growing", "{\"n\":3,\"log\":\"late field\"}");
        assertFreshAndPublished(() -> {
            queries.assertQuery("SELECT CAST(n AS int), log FROM growing")
                    .matches("VALUES (1, null), (2, null), (3, 'late field')");
            assertThat(numbers("growing", "log IS NULL")).containsExactly(1L, 2L);
            assertThat(numbers("growing", "log <> 'other'")).containsExactly(3L);
            assertThat(numbers("growing", "NOT match_all(_text, 'late')")).containsExactly(1L, 2L);
        });
    }

    @Test
    void testAFileWithoutTextMatchesNothing() throws IOException {
        lake.ingest("textless", "{\"n\":1}");
        assertFreshAndPublished(() -> {
            assertThat(numbers("textless", "match_all(_text, 'word')")).isEmpty();
            assertThat(numbers("textless", "NOT match_all(_text, 'word')")).containsExactly(1L);
        });
    }

    @Test
    void testValuesKeepTheirTextThroughEveryWidening() throws IOException {
        lake.ingest("widening", "{\"n\":1,\"v\":12}");
        lake.flush();
        lake.ingest("widening", "{\"n\":2,\"v\":100}");
        lake.ingest("widening", "{\"n\":3,\"v\":2.5}");
        assertFreshAndPublished(() -> {
            queries.assertQuery("SELECT v FROM widening").matches("VALUES 12e0, 100e0, 2.5e0");
            assertThat(numbers("widening", "v > 11.5")).containsExactly(1L, 2L);
        });
        lake.ingest("widening", "{\"n\":4,\"v\":true} {\"n\":5,\"v\":\"007\"}");
        assertFreshAndPublished(() -> {
            queries.assertQuery("SELECT v FROM widening").matches("VALUES '12', '100', '2.5', 'true', '007'");
            assertThat(numbers("widening", "v = '100'")).containsExactly(2L);
            // The files' numeric bounds would give another answer.
            assertThat(numbers("widening", "v < '11'")).containsExactly(2L, 5L);
        });
    }

    @Test
    void testABigIntegerAndAFractionMakeText() throws IOException {
        lake.ingest("wide", "{\"v\":9007199254740993}");
        lake.flush();
        lake.ingest("wide", "{\"v\":0.5}");
        assertFreshAndPublished(
                () -> queries.assertQuery("SELECT v FROM wide").matches("VALUES '9007199254740993', '0.5'"));
    }

    @Test
    void testOldNumbersAreSearchedAsText() throws IOException {
        lake.ingest("coded", "{\"n\":1,\"error\":404}");
        lake.flush();
        lake.ingest("coded", "{\"n\":2,\"error\":\"got 404\"} {\"n\":3,\"error\":500}");
        assertFreshAndPublished(() -> {
            assertThat(numbers("coded", "match_all(_text, '404')")).containsExactly(1L, 2L);
            assertThat(numbers("coded", "match_all(error, '404')")).containsExactly(1L, 2L);
        });
    }

    @Test
    void testOrganizationsAreSchemasAndOwnColumnsAreHidden() {
        lake.ingest("acme", "audit", "{\"user\":{\"id\":7},\"ok\":true,\"took\":0.5,\"tags\":[]}");
        queries.assertQuery("SHOW SCHEMAS").containsAll("VALUES 'default', 'acme'");
        queries.assertQuery("SHOW TABLES FROM acme").matches("VALUES 'audit'");
        queries.assertQuery("SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = 'acme'")
                .matches(
                        "VALUES ('_timestamp', 'timestamp(6) with time zone'), ('user_id', 'bigint'), ('ok', 'boolean'), ('took', 'double'), ('tags', 'varchar')");
        assertThat(queries.rows("SELECT * FROM acme.audit").getFirst()).hasSize(5);
        queries.assertQuery("SELECT * FROM audit").failure().hasErrorCode(StandardErrorCode.TABLE_NOT_FOUND);
    }

    @Test
    void testANameThatNoStreamCouldHaveIsNotFound() {
        queries.assertQuery("SELECT * FROM \"a b\"").failure().hasErrorCode(StandardErrorCode.TABLE_NOT_FOUND);
        queries.assertQuery("SELECT * FROM nobody_traces.spans")
                .failure()
                .hasErrorCode(StandardErrorCode.SCHEMA_NOT_FOUND);
        queries.assertQuery("SELECT * FROM information_schema.columns WHERE table_schema = 'a b'")
                .returnsEmptyResult();
    }

    private void assertFreshAndPublished(Runnable assertions) throws IOException {
        assertions.run();
        lake.flush();
        assertions.run();
    }

    private List<Object> numbers(String stream, String predicate) {
        return Lists.transform(
                queries.rows("SELECT n FROM %s WHERE %s ORDER BY n".formatted(stream, predicate)), List::getFirst);
    }
}
