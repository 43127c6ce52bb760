package io.o2lake.bench.store;

import static io.o2lake.bench.suite.Query.Shape.COUNT;
import static io.o2lake.bench.suite.Query.Shape.NEWEST;
import static io.o2lake.bench.suite.Query.Shape.PERCENTILE_BY_SERVICE;
import static io.o2lake.bench.suite.Query.Shape.PER_MINUTE;
import static io.o2lake.bench.suite.Query.Shape.TOP_PODS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import io.o2lake.bench.suite.Condition;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** VictoriaLogs, with one log stream for each container, as its Kubernetes shippers arrange. */
public final class VictoriaLogsStore extends PeerStore {
    private static final String POD = "kubernetes.pod_name";
    private static final String INGEST_PATH = "/insert/jsonline?_time_field=@timestamp&_msg_field=message"
            + "&_stream_fields=service,kubernetes.namespace_name,kubernetes.container_name," + POD;

    public VictoriaLogsStore(Peer peer, Loader loader) throws IOException, InterruptedException {
        super(peer, loader);
        if (http.sumOfMetric("vl_storage_rows{") > 0) {
            throw new IOException("VictoriaLogs already holds data; start it on an empty folder");
        }
    }

    @Override
    public long load() throws IOException, InterruptedException {
        long ndjsonBytes = loader.load("", body -> http.call("POST", INGEST_PATH, Http.NDJSON_TYPE, body.bytes()));
        http.call("POST", "/internal/force_flush");
        // Its replies are 200 even when it drops records.
        if (http.sumOfMetric("vl_rows_dropped_total{") > 0) {
            throw new IOException("VictoriaLogs dropped records; its -retentionPeriod must cover the data");
        }
        return ndjsonBytes;
    }

    /** A forced flush makes rows searchable; they reach the disk some seconds later. */
    @Override
    public boolean hasBackgroundWork() throws IOException, InterruptedException {
        return http.sumOfMetric("vl_active_merges{") > 0
                || http.sumOfMetric("vl_storage_rows{type=\"storage/inmemory\"}") > 0;
    }

    @Override
    public List<Row> answer(Query query) throws IOException, InterruptedException {
        String form = "query=" + URLEncoder.encode(filter(query) + pipes(query), UTF_8);
        boolean newest = query.shape() == Query.Shape.NEWEST;
        if (newest) {
            // Unlike a sort pipe, this parameter narrows the time range until it holds just the newest rows.
            form += "&limit=" + Query.NEWEST_LIMIT;
        }
        String reply =
                http.call("POST", "/select/logsql/query", "application/x-www-form-urlencoded", form.getBytes(UTF_8));
        List<JsonNode> lines = new ArrayList<>();
        for (String line : reply.lines().toList()) {
            lines.add(Http.JSON.readTree(line));
        }
        if (newest) {
            lines.sort(comparing(VictoriaLogsStore::time).reversed());
        }
        return lines.stream().map(line -> read(query, line)).toList();
    }

    private static String filter(Query query) {
        StringJoiner filter = new StringJoiner(" ").add("_time:[%s, %s)".formatted(query.from(), query.to()));
        for (Condition condition : query.conditions()) {
            filter.add(
                    switch (condition) {
                        case Condition.Token(String word) -> word;
                        case Condition.Prefix(String start) -> start + "*";
                        case Condition.Substring(String text) -> "~\"" + text + "\"";
                        case Condition.Level(String level) -> "level:=" + level;
                        case Condition.FromService(String name) -> "{service=\"%s\"}".formatted(name);
                        case Condition.FromPod(String name) -> "{%s=\"%s\"}".formatted(POD, name);
                        case Condition.SlowerThan(int millis) -> "duration_ms:>" + millis;
                        case Condition.TraceId(String id) -> "trace_id:=" + id;
                    });
        }
        return filter.toString();
    }

    private static String pipes(Query query) {
        return switch (query.shape()) {
            case COUNT -> " | stats count() value";
            case NEWEST -> "";
            case PER_MINUTE -> " | stats by (_time:1m) count() value | sort by (_time)";
            case TOP_PODS ->
                " | stats by (%s) count() value | sort by (value desc) limit %s".formatted(POD, Query.TOP_LIMIT);
            // Without the filter, missing durations would count as the lowest.
            case PERCENTILE_BY_SERVICE ->
                " duration_ms:* | stats by (service) quantile(%s, duration_ms) value".formatted(Query.QUANTILE);
        };
    }

    private static Row read(Query query, JsonNode line) {
        JsonNode value = line.path("value");
        return switch (query.shape()) {
            case COUNT -> Row.count(value.asLong());
            case NEWEST ->
                Row.record(
                        time(line), line.path(POD).asText(), line.path("_msg").asText());
            case PER_MINUTE -> Row.minute(time(line), value.asLong());
            case TOP_PODS -> new Row(line.path(POD).asText(), value.asDouble());
            case PERCENTILE_BY_SERVICE -> new Row(line.path("service").asText(), value.asDouble());
        };
    }

    private static Instant time(JsonNode line) {
        return Instant.parse(line.path("_time").asText());
    }
}
