package io.o2lake.cli.server;

import io.airlift.log.Logger;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogException;
import io.o2lake.cli.LocalServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * Asks the common shapes of query at the start. Most of a small query's time is Trino's own code, which runs several
 * times faster once compiled, and a few people's queries would take days to get it there.
 */
final class WarmUp implements AutoCloseable {
    private static final Logger log = Logger.get(WarmUp.class);

    /** Stands in while the lake has no stream. */
    private static final String NO_STREAM =
            "(SELECT CAST(created AS timestamp(6) with time zone) _timestamp, state _text FROM system.runtime.queries)";

    private static final List<String> SHAPES = List.of(
            "SELECT count(*) %s",
            "SELECT * %s AND match_all(_text, 'error') ORDER BY _timestamp DESC LIMIT 100",
            "SELECT date_trunc('minute', _timestamp), count(*) %s GROUP BY 1 ORDER BY 1",
            "SELECT * %s ORDER BY _timestamp DESC LIMIT 100",
            "SELECT minute(_timestamp), approx_percentile(second(_timestamp), 0.99) %s GROUP BY 1 ORDER BY 2 DESC LIMIT 10");

    private final LocalServer server;
    private final Catalog catalog;
    private volatile boolean stopped;

    /** Returns after the first round. */
    WarmUp(LocalServer server, Catalog catalog, int rounds) {
        this.server = server;
        this.catalog = catalog;
        run(1);
        Thread.ofPlatform().name("warm-up").daemon().start(() -> run(rounds - 1));
    }

    private void run(int rounds) {
        try (Connection connection = server.connect(Map.of("source", "warm-up"));
                Statement statement = connection.createStatement()) {
            for (int round = 0; round < rounds && !stopped; round++) {
                String source = recentRows();
                for (String shape : SHAPES) {
                    try (ResultSet rows = statement.executeQuery(shape.formatted(source))) {
                        while (rows.next()) {}
                    }
                }
            }
        } catch (SQLException | CatalogException e) {
            log.debug(e, "The warm-up ends early");
        }
    }

    /** A second's worth, so that a large stream costs no more than a small one. */
    private String recentRows() {
        String table = catalog.streams().organizations().stream()
                .flatMap(org -> catalog.streams().names(org).stream())
                .findFirst()
                .map(stream -> "\"%s\".\"%s\"".formatted(stream.org(), stream.name()))
                .orElse(NO_STREAM);
        LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
        return "FROM %s WHERE _timestamp >= TIMESTAMP '%s UTC' AND _timestamp < TIMESTAMP '%s UTC'"
                .formatted(table, Timestamp.valueOf(now.minusSeconds(1)), Timestamp.valueOf(now));
    }

    @Override
    public void close() {
        stopped = true;
    }
}
