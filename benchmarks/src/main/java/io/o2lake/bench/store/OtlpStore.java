package io.o2lake.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** A server that is sent OTLP and asked in SQL. */
public final class OtlpStore implements AutoCloseable {
    private static final int CONNECTIONS = 4;

    private final O2Server server;
    private Connection connection;

    /** A data folder that is given stays afterwards. */
    public OtlpStore(O2Server.Launch launch, Optional<Path> data)
            throws IOException, InterruptedException, SQLException {
        this.server = O2Server.start(launch, data);
        this.connection = server.connect();
    }

    /** Returns once all bodies are in merged and indexed files. {@code signal} is as in OTLP's path. */
    public void load(String signal, String stream, int bodyCount, IntFunction<byte[]> bodies)
            throws IOException, InterruptedException, ExecutionException {
        AtomicInteger next = new AtomicInteger();
        try (Http http = server.http().withHeader("stream-name", stream);
                ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS)) {
            Callable<Boolean> sender = () -> {
                for (int body = next.getAndIncrement(); body < bodyCount; body = next.getAndIncrement()) {
                    http.call("POST", "/api/default/v1/" + signal, "application/x-protobuf", bodies.apply(body));
                }
                return true;
            };
            for (Future<Boolean> sent : threads.invokeAll(Collections.nCopies(CONNECTIONS, sender))) {
                sent.get();
            }
        }
        server.http().call("PUT", "/node/flush");
        server.http().call("PUT", "/node/compact");
    }

    public void publish(String stream, String json) throws IOException, InterruptedException {
        server.publish(stream, json.getBytes(UTF_8));
    }

    public List<List<Object>> query(String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    public long metric(String name) throws IOException, InterruptedException {
        return (long) server.http().sumOfMetric(name);
    }

    public Duration cpuTime() throws IOException {
        return server.process().cpuTime();
    }

    /** Leaves every cache empty. */
    public void restart() throws IOException, InterruptedException, SQLException {
        connection.close();
        server.restart();
        connection = server.connect();
    }

    @Override
    public void close() throws IOException, SQLException {
        try (server) {
            connection.close();
        }
    }
}
