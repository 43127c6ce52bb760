package io.o2lake.bench.store;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The product's streams: NDJSON in, and out through JDBC or the search API. */
public final class O2Streams implements LogStreams {
    private final O2Server server;
    private final Connection connection;

    public O2Streams(O2Server server) throws SQLException {
        this.server = server;
        this.connection = server.connect();
    }

    @Override
    public MeteredProcess process() {
        return server.process();
    }

    @Override
    public void send(String stream, byte[] ndjson) throws IOException, InterruptedException {
        server.http().call("POST", "/api/default/" + stream + "/_multi", Http.NDJSON_TYPE, ndjson);
    }

    /** Runs {@code ./o2 load}. */
    public void load(String stream, Path file) throws IOException, InterruptedException {
        String launcher = Path.of(System.getProperty("o2.home"), "o2").toString();
        Process load = new ProcessBuilder(
                        launcher,
                        "load",
                        file.toString(),
                        "--stream",
                        stream,
                        "--data-dir",
                        server.dataFolder().toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(load.getInputStream().readAllBytes(), UTF_8);
        checkState(load.waitFor() == 0, "./o2 load failed: %s", output);
    }

    @Override
    public void flush() throws IOException, InterruptedException {
        server.http().call("PUT", "/node/flush");
    }

    @Override
    public void compact() throws IOException, InterruptedException {
        server.http().call("PUT", "/node/compact");
    }

    @Override
    public long count(String stream, String word) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery(
                        "SELECT count(*) FROM %s WHERE match_all('%s')".formatted(stream, word))) {
            count.next();
            return count.getLong(1);
        }
    }

    @Override
    public long newest(String stream, int limit) throws SQLException {
        return rows("SELECT * FROM %s ORDER BY _timestamp DESC LIMIT %s".formatted(stream, limit));
    }

    /** Reads an answer through JDBC, and says how many rows came. */
    public long rows(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            long count = 0;
            while (rows.next()) {
                count++;
            }
            return count;
        }
    }

    @Override
    public long export(String stream) throws IOException, InterruptedException {
        String request = "{\"query\":{\"sql\":\"SELECT * FROM %s\",\"size\":%s}}".formatted(stream, Integer.MAX_VALUE);
        Pattern hit = Pattern.compile("\"_timestamp\":", Pattern.LITERAL);
        try (Stream<String> lines = server.http().lines("/api/default/_search_stream", request)) {
            return lines.filter(line -> line.startsWith("data: {\"hits\":"))
                    .mapToLong(line -> hit.matcher(line).results().count())
                    .sum();
        }
    }

    /** Erases the rows that have the word, and says how many they were. */
    public long delete(String stream, String word) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate("DELETE FROM %s WHERE match_all('%s')".formatted(stream, word));
        }
    }

    public void drop(String stream) throws IOException, InterruptedException {
        server.http().call("DELETE", "/api/default/streams/" + stream);
    }

    /** Ends the server as {@code kill -9} does, and returns once the next is ready. */
    public void crash() throws IOException, InterruptedException {
        server.restart(Process::destroyForcibly);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
