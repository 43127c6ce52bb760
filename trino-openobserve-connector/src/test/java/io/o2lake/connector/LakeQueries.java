package io.o2lake.connector;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.o2lake.ingester.TestingLake;
import io.trino.Session;
import io.trino.execution.QueryStats;
import io.trino.spi.QueryId;
import io.trino.spi.type.TimeZoneKey;
import io.trino.sql.query.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A lake with Trino in front of it. Starting Trino takes seconds, so all tests share one, each with its own streams. */
final class LakeQueries implements AutoCloseable {
    static final Session SESSION = TestingSession.testSessionBuilder()
            .setCatalog("openobserve")
            .setSchema("default")
            .setTimeZoneKey(TimeZoneKey.UTC_KEY)
            .build();

    /** Recent enough for any retention, and on the hour. */
    @SuppressWarnings("TimeInStaticInitializer")
    static final Instant START = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(2, ChronoUnit.DAYS);

    /** Hands the one instance to the constructors of tests. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == LakeQueries.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(LakeQueries.class);
        }
    }

    private final Path folder = Files.createTempDirectory("lake");
    private final TestingLake lake = new TestingLake(folder);
    private final QueryRunner runner = new StandaloneQueryRunner(SESSION);

    LakeQueries() throws IOException {
        install(runner, lake);
    }

    static void install(QueryRunner runner, TestingLake lake) {
        runner.installPlugin(new OpenObservePlugin(lake.lake(), lake));
        runner.createCatalog("openobserve", OpenObservePlugin.CONNECTOR_NAME);
    }

    /** The SQL for a time after {@link #START}. */
    static String time(Duration sinceStart) {
        return "TIMESTAMP '%s UTC'"
                .formatted(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS")
                        .withZone(ZoneOffset.UTC)
                        .format(START.plus(sinceStart))
                        .replaceFirst("000$", ""));
    }

    Path folder() {
        return folder;
    }

    TestingLake lake() {
        return lake;
    }

    QueryAssertions.QueryAssert assertQuery(String sql) {
        return assertQuery(SESSION, sql);
    }

    QueryAssertions.QueryAssert assertQuery(Session session, String sql) {
        return assertThat(new QueryAssertions(runner).query(session, sql)).skippingTypesCheck();
    }

    List<List<Object>> rows(String sql) {
        return runner.execute(sql).getMaterializedRows().stream()
                .map(row -> row.getFields())
                .toList();
    }

    long count(String sql) {
        return (long) runner.execute(sql).getOnlyValue();
    }

    QueryStats stats(String sql) {
        QueryId id = runner.executeWithPlan(SESSION, sql).queryId();
        // The answer can arrive before the tasks' last figures do.
        assertEventually(
                () -> assertThat(runner.getCoordinator().getFullQueryInfo(id).isFinalQueryInfo())
                        .isTrue());
        return runner.getCoordinator().getFullQueryInfo(id).getQueryStats();
    }

    @Override
    public void close() throws IOException {
        runner.close();
        lake.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
