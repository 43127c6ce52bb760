package io.o2lake.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** Each stream is a log stream of VictoriaLogs. */
public final class VictoriaLogsStreams implements LogStreams {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private final Peer peer;
    private final Http http;

    public VictoriaLogsStreams(Peer peer) {
        this.peer = peer;
        this.http = new Http(peer.url(), Map.of());
    }

    @Override
    public MeteredProcess process() {
        return peer.process();
    }

    @Override
    public void send(String stream, byte[] ndjson) throws IOException, InterruptedException {
        http.call(
                "POST",
                "/insert/jsonline?_time_field=@timestamp&_msg_field=message&_stream_fields=s&extra_fields=s=" + stream,
                Http.NDJSON_TYPE,
                ndjson);
    }

    @Override
    public void flush() throws IOException, InterruptedException {
        http.call("POST", "/internal/force_flush");
    }

    /** It also writes its rows to disk only now, seconds after a flush. */
    @Override
    public void compact() throws IOException, InterruptedException {
        while (http.sumOfMetric("vl_active_merges{") > 0
                || http.sumOfMetric("vl_storage_rows{type=\"storage/inmemory\"}") > 0) {
            Thread.sleep(POLL_INTERVAL);
        }
    }

    @Override
    public long count(String stream, String word) throws IOException, InterruptedException {
        return Http.JSON
                .readTree(http.call("POST", query(stream, word + " | stats count() n")))
                .path("n")
                .asLong();
    }

    @Override
    public long newest(String stream, int limit) throws IOException, InterruptedException {
        return rows(query(stream, "") + "&limit=" + limit);
    }

    @Override
    public long export(String stream) throws IOException, InterruptedException {
        return rows(query(stream, ""));
    }

    private long rows(String path) throws IOException, InterruptedException {
        try (Stream<String> lines = http.lines(path, "")) {
            return lines.count();
        }
    }

    private static String query(String stream, String rest) {
        return "/select/logsql/query?query=" + URLEncoder.encode("{s=\"%s\"} %s".formatted(stream, rest), UTF_8);
    }

    @Override
    public void close() {
        http.close();
    }
}
