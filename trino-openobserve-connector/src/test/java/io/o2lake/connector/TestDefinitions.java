package io.o2lake.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.StreamSchema;
import io.o2lake.ingester.Intake;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LakeQueries.Shared.class)
final class TestDefinitions {
    private final LakeQueries queries;

    TestDefinitions(LakeQueries queries) {
        this.queries = queries;
    }

    private void assertRefused(String sql, String reason) {
        queries.assertQuery(sql).failure().hasMessageContaining(reason);
    }

    private String definition(String table) {
        return (String) queries.rows("SHOW CREATE TABLE " + table).getFirst().getFirst();
    }

    @Test
    void testShowCreateTableMakesTheSameStream() {
        queries.rows("""
                CREATE TABLE defined (status integer, path varchar(20), took real, ok boolean)
                WITH (partition_keys = ARRAY['K8s.Namespace', 'BUCKET( user , 16)'], full_text_search_keys = ARRAY['path'],
                    bloom_filter_fields = ARRAY[], pinned_columns = ARRAY['status'], data_retention = 30)""");
        assertThat(definition("defined")).isEqualTo("""
                CREATE TABLE openobserve.default.defined (
                   _timestamp timestamp(6) with time zone,
                   status bigint,
                   path varchar,
                   took double,
                   ok boolean
                )
                WITH (
                   bloom_filter_fields = ARRAY[],
                   data_retention = 30,
                   full_text_search_keys = ARRAY['path'],
                   partition_keys = ARRAY['k8s_namespace','bucket(user, 16)'],
                   pinned_columns = ARRAY['status']
                )""");
        queries.rows(definition("defined").replace("defined", "defined_again"));
        assertThat(queries.lake().snapshot("defined_again").schema())
                .extracting(StreamSchema::columns, StreamSchema::settings)
                .containsExactly(
                        queries.lake().snapshot("defined").schema().columns(),
                        queries.lake().snapshot("defined").schema().settings());

        queries.lake().ingest("defined", "{\"status\":\"none\",\"path\":\"/cart\",\"log\":\"other\"}");
        queries.assertQuery(
                        "SELECT status, _all FROM defined WHERE match_all(_text, 'cart') AND NOT match_all(_text, 'other')")
                .matches("VALUES (CAST(NULL AS bigint), '{\"status\":\"none\"}')");
    }

    @Test
    void testAStatementChangesOnlyWhatItNames() {
        queries.rows("CREATE TABLE altered (n bigint) WITH (data_retention = 7, index_fields = ARRAY['n'])");
        queries.rows("ALTER TABLE altered ADD COLUMN note varchar");
        queries.rows(
                "ALTER TABLE altered SET PROPERTIES index_fields = DEFAULT, full_text_search_keys = ARRAY['note']");
        StreamSchema altered = queries.lake().snapshot("altered").schema();
        assertThat(altered.columns()).containsOnlyKeys("n", "note");
        assertThat(TableProperties.of(altered.settings()))
                .isEqualTo(Map.of("data_retention", 7, "full_text_search_keys", List.of("note")));
        assertThat(queries.lake().lake().catalog().streams().undescribed())
                .noneMatch(stream -> stream.schema().id() == altered.id());

        queries.lake().ingest("altered", "{\"n\":1}");
        queries.rows("DROP TABLE altered");
        queries.rows("CREATE TABLE altered (n bigint)");
        assertThat(queries.count("SELECT count(*) FROM altered")).isZero();
    }

    @Test
    void testBadDefinitionsNameTheirFault() {
        assertRefused("CREATE TABLE bad (price decimal(9, 2))", "Column price cannot be decimal(9,2): cast it");
        assertRefused("CREATE TABLE bad (created timestamp)", "Only _timestamp is a timestamp");
        assertRefused("CREATE TABLE bad (_timestamp bigint)", "_timestamp must be a timestamp");
        assertRefused("CREATE TABLE bad (_seq bigint)", "the product's own columns");
        assertRefused("CREATE TABLE bad (\"a.b\" bigint)", "write a_b");
        assertRefused("CREATE TABLE \"bad name\" (n bigint)", "letters, digits, underscores or colons");
        assertRefused("CREATE TABLE nobody.bad (n bigint)", "Schema nobody not found");
        assertRefused("CREATE TABLE default_metrics.bad (n bigint)", "only reads");
        assertRefused("CREATE TABLE bad (n bigint) WITH (data_retention = -1)", "Retention is 1 to");
        assertRefused("CREATE TABLE bad (n bigint) WITH (pinned_columns = ARRAY['m'])", "no column m");
        assertRefused("CREATE TABLE bad (n bigint) WITH (index_fields = ARRAY[NULL])", "names no column");
        assertRefused("CREATE TABLE bad (n bigint) WITH (partition_keys = ARRAY['day(n)'])", "bucket(column, count)");
        assertRefused("TABLE bad", "does not exist");
    }

    @Test
    void testAViewFollowsItsStreamAndItsLake() {
        queries.lake().ingest("viewed", "{\"n\":1,\"log\":\"disk full\"}\n{\"n\":2,\"log\":\"fine\"}");
        queries.rows(
                "CREATE VIEW full_disks COMMENT 'mine' AS SELECT * FROM viewed v WHERE match_all(v._text, 'disk')");
        queries.lake().ingest("viewed", "{\"n\":3,\"log\":\"disk gone\",\"later\":true}");
        queries.assertQuery("SELECT sum(n) FROM full_disks").matches("VALUES BIGINT '4'");
        assertThat(queries.rows("EXPLAIN SELECT n FROM uncached.default.full_disks")
                        .toString())
                .contains("uncached:")
                .doesNotContain("openobserve:");
        assertThat(queries.rows("SHOW CREATE VIEW full_disks").toString()).contains("COMMENT 'mine' SECURITY INVOKER");
        queries.assertQuery(
                        "SELECT table_type, remarks FROM system.jdbc.tables WHERE table_cat = 'openobserve' AND table_name = 'full_disks'")
                .result()
                .projected("table_type")
                .skippingTypesCheck()
                .matches("VALUES 'VIEW'");
        queries.assertQuery(
                        "SELECT comment FROM system.metadata.table_comments WHERE catalog_name = 'openobserve' AND comment IS NOT NULL AND table_name LIKE 'full%'")
                .matches("VALUES 'mine'");

        queries.lake().ingest("viewed", "{\"n\":\"many\",\"log\":\"disk\"}");
        assertRefused("TABLE full_disks", "is stale");
        queries.rows("ALTER VIEW full_disks REFRESH");
        queries.assertQuery("SELECT n FROM full_disks").matches("VALUES '1', '3', 'many'");
        queries.rows("ALTER VIEW full_disks RENAME TO disks");
        queries.assertQuery("SELECT column_name FROM information_schema.columns WHERE table_name LIKE '%disks'")
                .matches("VALUES '_timestamp', 'n', 'log'");
        queries.rows("DROP VIEW disks");
        assertRefused("TABLE disks", "does not exist");
    }

    @Test
    void testAViewNeverHidesAStream() {
        queries.lake().ingest("taken", "{\"n\":1}");
        assertRefused("CREATE OR REPLACE VIEW taken AS SELECT 1 n", "already exists");
        queries.rows("CREATE VIEW first_come AS SELECT 1 n");
        assertRefused("ALTER VIEW first_come RENAME TO taken", "exist");
        Intake.Result refused = queries.lake().ingest("first_come", "{\"n\":2}");
        assertThat(refused.storedCount()).isZero();
        assertThat(refused.refusals().described().toString()).contains("is a view");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TABLE $t",
                "SELECT DISTINCT * FROM $t",
                "SELECT 1 \"a \"\"b\", *, 2 z FROM $t",
                "SELECT \"t t\".*, 1 z FROM $t \"t t\"",
                "WITH w AS (TABLE $t) SELECT * FROM w ORDER BY n LIMIT 5",
                "(SELECT * FROM $t)",
                "SELECT * FROM $t UNION ALL SELECT * FROM $t"
            })
    void testAViewOutlastsNewColumns(String query) {
        String table = "growing_" + Integer.toHexString(query.hashCode());
        queries.lake().ingest(table, "{\"n\":1}");
        queries.rows("CREATE VIEW %s_view AS %s".formatted(table, query.replace("$t", table)));
        List<List<Object>> before = queries.rows("TABLE %s_view".formatted(table));
        queries.rows("ALTER TABLE %s ADD COLUMN later bigint".formatted(table));
        assertThat(queries.rows("TABLE %s_view".formatted(table))).isEqualTo(before);
    }
}
