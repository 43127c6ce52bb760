package io.o2lake.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Streams;
import io.o2lake.ingester.TestingLake;
import io.trino.spi.StandardErrorCode;
import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On three nodes, so that handles and splits cross the wire. {@code nation} is published and {@code region} fresh. */
final class TestLakeConnectorSmokeTest extends BaseConnectorSmokeTest {
    @TempDir
    static Path folder;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        TestingLake lake = closeAfterClass(new TestingLake(folder));
        lake.ingest(
                "nation",
                Streams.stream(TpchTable.NATION.createGenerator(1, 1, 1))
                        .map(nation -> JsonNodeFactory.instance
                                .objectNode()
                                .put("nationkey", nation.nationKey())
                                .put("name", nation.name())
                                .put("regionkey", nation.regionKey())
                                .put("comment", nation.comment())
                                .toString())
                        .collect(joining("\n")));
        lake.flush();
        lake.ingest(
                "region",
                Streams.stream(TpchTable.REGION.createGenerator(1, 1, 1))
                        .map(region -> JsonNodeFactory.instance
                                .objectNode()
                                .put("regionkey", region.regionKey())
                                .put("name", region.name())
                                .put("comment", region.comment())
                                .toString())
                        .collect(joining("\n")));
        QueryRunner runner = DistributedQueryRunner.builder(LakeQueries.SESSION).build();
        LakeQueries.install(runner, lake);
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior) {
        return switch (behavior) {
            case SUPPORTS_CREATE_MATERIALIZED_VIEW,
                    SUPPORTS_CREATE_SCHEMA,
                    SUPPORTS_MERGE,
                    SUPPORTS_RENAME_TABLE,
                    SUPPORTS_TRUNCATE,
                    SUPPORTS_UPDATE -> false;
            default -> super.hasBehavior(behavior);
        };
    }

    @Test
    @Override
    public void testSelectInformationSchemaColumns() {
        assertQuery(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'default' AND table_name = 'region'",
                "VALUES '_timestamp', 'regionkey', 'name', 'comment'");
    }

    @Test
    @Override
    public void testShowCreateTable() {
        assertThat(computeScalar("SHOW CREATE TABLE region")).isEqualTo("""
                CREATE TABLE openobserve.default.region (
                   _timestamp timestamp(6) with time zone,
                   regionkey bigint,
                   name varchar,
                   comment varchar
                )""");
    }

    @Test
    void testPushdownReachesWorkers() {
        assertThat(
                        query(
                                "SELECT nationkey FROM nation WHERE regionkey = 3 AND _timestamp > TIMESTAMP '2020-01-01 UTC' AND (match_all(name, 'united') OR NOT match_all(name, '*a*'))"))
                .matches("VALUES BIGINT '23'")
                .isFullyPushedDown();
        assertThat(query("SELECT count(*) FROM nation"))
                .matches("VALUES BIGINT '25'")
                .isFullyPushedDown();
        assertThat(query("SELECT count(*) FROM region"))
                .matches("VALUES BIGINT '5'")
                .isFullyPushedDown();
    }

    /** A star stands for the columns of the moment. */
    @Test
    @Override
    public void testView() {
        assertUpdate("CREATE VIEW regions AS SELECT * FROM region");
        assertThat(query("TABLE regions")).matches("TABLE region");
        assertThat((String) computeScalar("SHOW CREATE VIEW regions")).contains("\"regionkey\"");
        assertUpdate("DROP VIEW regions");
    }

    // Trino skips these for a connector that cannot do them. Here each shows that it is refused.

    @Test
    @Override
    public void testUpdate() {
        assertRefused("UPDATE nation SET name = 'x' WHERE regionkey = 2");
    }

    @Test
    @Override
    public void testRenameTableAcrossSchemas() {
        assertRefused("ALTER TABLE nation RENAME TO other.nation");
    }

    @Test
    @Override
    public void testCreateSchemaWithNonLowercaseOwnerName() {
        assertRefused("CREATE SCHEMA other AUTHORIZATION \"ADMIN\"");
    }

    @Test
    @Override
    public void testCommentMaterializedViewColumn() {
        assertRefused("CREATE MATERIALIZED VIEW names COMMENT 'x' AS SELECT name FROM nation");
    }

    private void assertRefused(String write) {
        assertThat(query(write)).failure().hasErrorCode(StandardErrorCode.NOT_SUPPORTED);
    }
}
