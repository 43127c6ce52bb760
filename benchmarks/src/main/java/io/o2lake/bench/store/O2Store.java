package io.o2lake.bench.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.o2lake.bench.data.NdjsonBodies.Body;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** The product: NDJSON in over HTTP, SQL out through Trino's JDBC driver. */
public final class O2Store implements Store {
    private static final String INGEST_PATH = "/api/default/" + SqlDialect.TABLE + "/_multi";

    private final Loader loader;
    private final O2Server server;
    private final RangeSet<Long> acknowledged = TreeRangeSet.create();
    private Connection connection;

    public O2Store(O2Server.Launch launch, Loader loader) throws IOException, SQLException, InterruptedException {
        this.loader = loader;
        this.server = O2Server.start(launch);
        try {
            this.connection = server.connect();
        } catch (SQLException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public MeteredProcess process() {
        return server.process();
    }

    @Override
    public long load() throws IOException, InterruptedException {
        long ndjsonBytes = loader.load("", this::send);
        server.http().call("PUT", "/node/flush");
        server.http().call("PUT", "/node/compact");
        return ndjsonBytes;
    }

    private void send(Body body) throws IOException, InterruptedException {
        JsonNode reply = Http.JSON.readTree(server.http().call("POST", INGEST_PATH, Http.NDJSON_TYPE, body.bytes()));
        if (reply.at("/status/0/successful").asInt() != body.records()) {
            throw new IOException("sent %s records, but the reply is %s".formatted(body.records(), reply));
        }
        synchronized (acknowledged) {
            acknowledged.add(Range.closedOpen(body.firstIndex(), body.firstIndex() + body.records()));
        }
    }

    /** How many records, from the first on, have all been acknowledged. */
    public long acknowledgedRecords() {
        synchronized (acknowledged) {
            Range<Long> first = acknowledged.rangeContaining(0L);
            return first == null ? 0 : first.upperEndpoint();
        }
    }

    public SearchClient searchApi() {
        return new SearchClient(server.http());
    }

    /** Its rows are as old as {@code age} is now, or with zero get the time of their arrival. */
    public LiveStream liveStream(String name, int bodyBytes, Duration age) throws IOException {
        return new LiveStream(server.http(), name, loader.dataset(), bodyBytes, age);
    }

    public BusyRules busyRules() throws IOException {
        return new BusyRules(server.http());
    }

    public Connection connect() throws SQLException {
        return server.connect();
    }

    /** Leaves every cache empty. */
    public void restart() throws IOException, SQLException, InterruptedException {
        connection.close();
        server.restart();
        connection = server.connect();
    }

    public long metric(String name) throws IOException, InterruptedException {
        return (long) server.http().sumOfMetric(name + " ");
    }

    /** Returns once the query runs, which it does until the statement is closed. */
    public Statement begin(String sql) throws SQLException {
        Statement statement = connection.createStatement();
        statement.execute(sql);
        return statement;
    }

    /** Data files and sidecars, wherever they lie. */
    public long streamBytes() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet sum = statement.executeQuery(
                        "SELECT sum(compressed_size + index_size) FROM \"%s$files\"".formatted(SqlDialect.TABLE))) {
            sum.next();
            return sum.getLong(1);
        }
    }

    @Override
    public long storedBytes() throws IOException {
        return Folders.totalBytes(server.dataFolder().resolve("lake"))
                + Folders.totalBytes(server.dataFolder().resolve("db"));
    }

    @Override
    public List<Row> answer(Query query) throws SQLException {
        return SqlDialect.TRINO.answer(connection, query);
    }

    @Override
    public boolean turnOffResultCache() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET SESSION openobserve.use_result_cache = false");
        }
        return true;
    }

    @Override
    public void close() throws IOException, SQLException {
        try (server) {
            connection.close();
        }
    }
}
