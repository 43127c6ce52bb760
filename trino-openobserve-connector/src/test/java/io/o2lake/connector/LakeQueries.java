package io.o2lake.connector;

import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.units.DataSize;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.trino.Session;
import io.trino.execution.QueryStats;
import io.trino.spi.Plugin;
import io.trino.spi.QueryId;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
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
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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
        DataSize none = DataSize.ofBytes(0);
        Caches onlyIndexes = Caches.create(
                new CacheConfig().setPageSize(none).setResultSize(none).setFreshSize(none), Optional.empty());
        addCatalog("uncached", onlyIndexes);
    }

    /** One more catalog that shows the same lake. */
    void addCatalog(String name, Caches caches) {
        ConnectorFactory factory = Iterables.getOnlyElement(
                new OpenObservePlugin(lake.lake().withCaches(caches), lake).getConnectorFactories());
        runner.installPlugin(new Plugin() {
            @Override
            public Iterable<ConnectorFactory> getConnectorFactories() {
                return List.of(new Renamed(name, factory));
            }
        });
        runner.createCatalog(name, name);
    }

    private record Renamed(String name, ConnectorFactory factory) implements ConnectorFactory {
        @Override
        public String getName() {
            return name;
        }

        @Override
        public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
            return factory.create(catalog, config, context);
        }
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
        return rows(SESSION, sql);
    }

    List<List<Object>> rows(Session session, String sql) {
        return runner.execute(session, sql).getMaterializedRows().stream()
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

    /** What the connector has counted, as EXPLAIN ANALYZE shows it. */
    Map<String, Long> counts(String sql) {
        return Pattern.compile("'(\\w+)' = LongCount\\{total=(\\d+)")
                .matcher(rows("EXPLAIN ANALYZE VERBOSE " + sql).toString())
                .results()
                .collect(toMap(count -> count.group(1), count -> Long.parseLong(count.group(2)), Long::sum));
    }

    @Override
    public void close() throws IOException {
        runner.close();
        lake.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
