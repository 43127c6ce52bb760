package io.o2lake.bench.store;

import static io.o2lake.bench.suite.Query.Shape.COUNT;
import static io.o2lake.bench.suite.Query.Shape.NEWEST;
import static io.o2lake.bench.suite.Query.Shape.PERCENTILE_BY_SERVICE;
import static io.o2lake.bench.suite.Query.Shape.PER_MINUTE;
import static io.o2lake.bench.suite.Query.Shape.TOP_PODS;

import com.fasterxml.jackson.databind.JsonNode;
import io.o2lake.bench.data.NdjsonBodies.Body;
import io.o2lake.bench.suite.Condition;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** OpenSearch, with one shard and no refresh until the load ends. */
public final class OpenSearchStore extends PeerStore {
    private static final String INDEX = "/o2-bench";
    private static final String INDEX_DEFINITION = """
            {"settings": {"number_of_shards": 1, "number_of_replicas": 0, "refresh_interval": -1},
             "mappings": {
               "dynamic_templates": [{"labels": {"match_mapping_type": "string", "mapping": {"type": "keyword"}}}],
               "properties": {
                 "@timestamp": {"type": "date_nanos"},
                 "message": {"type": "match_only_text"},
                 "trace_id": {"type": "keyword", "doc_values": false},
                 "span_id": {"type": "keyword", "doc_values": false},
                 "status": {"type": "short"},
                 "duration_ms": {"type": "integer"}}}}
            """;

    /** Fails if the index exists already. */
    public OpenSearchStore(Peer peer, Loader loader) throws IOException, InterruptedException {
        super(peer, loader);
        http.callJson("PUT", INDEX, INDEX_DEFINITION);
    }

    @Override
    public long load() throws IOException, InterruptedException {
        long ndjsonBytes = loader.load("{\"index\":{}}\n", this::send);
        refreshAndCommit();
        return ndjsonBytes;
    }

    private void send(Body body) throws IOException, InterruptedException {
        String path = INDEX + "/_bulk?filter_path=errors,items.*.error";
        JsonNode reply = Http.JSON.readTree(http.call("POST", path, Http.NDJSON_TYPE, body.bytes()));
        if (reply.required("errors").asBoolean()) {
            throw new IOException("OpenSearch refused records, first: " + reply.at("/items/0"));
        }
    }

    @Override
    public boolean hasBackgroundWork() throws IOException, InterruptedException {
        JsonNode stats = Http.JSON.readTree(http.call("GET", INDEX + "/_stats/merge"));
        if (stats.requiredAt("/_all/total/merges/current").asInt() > 0) {
            return true;
        }
        // Segments that were merged away stay on disk, and in searches, until the next refresh and commit.
        refreshAndCommit();
        return false;
    }

    private void refreshAndCommit() throws IOException, InterruptedException {
        http.call("POST", INDEX + "/_refresh");
        http.call("POST", INDEX + "/_flush?force=true");
    }

    @Override
    public List<Row> answer(Query query) throws IOException, InterruptedException {
        String search = "{\"query\": %s, \"track_total_hits\": %s, %s}"
                .formatted(filter(query), query.shape() == Query.Shape.COUNT, output(query));
        JsonNode reply = http.callJson("POST", INDEX + "/_search", search);
        JsonNode buckets = reply.at("/aggregations/groups/buckets");
        return switch (query.shape()) {
            case COUNT -> List.of(Row.count(reply.at("/hits/total/value").asLong()));
            case NEWEST ->
                rows(
                        reply.at("/hits/hits"),
                        hit -> Row.record(
                                Instant.parse(hit.at("/_source/@timestamp").asText()),
                                hit.at("/_source/kubernetes/pod_name").asText(),
                                hit.at("/_source/message").asText()));
            case PER_MINUTE ->
                rows(
                        buckets,
                        bucket -> Row.minute(
                                Instant.ofEpochMilli(bucket.path("key").asLong()),
                                bucket.path("doc_count").asLong()));
            case TOP_PODS -> groups(buckets, "/doc_count");
            case PERCENTILE_BY_SERVICE -> groups(buckets, "/percentile/values/0/value");
        };
    }

    private static String filter(Query query) {
        String range =
                "{\"range\": {\"@timestamp\": {\"gte\": \"%s\", \"lt\": \"%s\"}}}".formatted(query.from(), query.to());
        // Its shortcuts for counts, sorts and histograms look for a bare range.
        if (query.conditions().isEmpty()) {
            return range;
        }
        StringJoiner all = new StringJoiner(", ", "{\"bool\": {\"filter\": [", "]}}").add(range);
        for (Condition condition : query.conditions()) {
            all.add(
                    switch (condition) {
                        case Condition.Token(String word) -> clause("term", "message", word);
                        case Condition.Prefix(String start) -> clause("prefix", "message", start);
                        case Condition.Substring(String text) -> clause("wildcard", "message", "*" + text + "*");
                        case Condition.Level(String level) -> clause("term", "level", level);
                        case Condition.FromService(String name) -> clause("term", "service", name);
                        case Condition.FromPod(String name) -> clause("term", "kubernetes.pod_name", name);
                        case Condition.SlowerThan(int millis) ->
                            "{\"range\": {\"duration_ms\": {\"gt\": %s}}}".formatted(millis);
                        case Condition.TraceId(String id) -> clause("term", "trace_id", id);
                    });
        }
        return all.toString();
    }

    private static String clause(String type, String field, String value) {
        return "{\"%s\": {\"%s\": \"%s\"}}".formatted(type, field, value);
    }

    private static String output(Query query) {
        return switch (query.shape()) {
            case COUNT -> "\"size\": 0";
            case NEWEST -> "\"size\": %s, \"sort\": {\"@timestamp\": \"desc\"}".formatted(Query.NEWEST_LIMIT);
            case PER_MINUTE -> aggregation("""
                        "date_histogram": {"field": "@timestamp", "fixed_interval": "1m", "min_doc_count": 1}
                        """);
            case TOP_PODS -> aggregation("""
                        "terms": {"field": "kubernetes.pod_name", "size": %s}
                        """.formatted(Query.TOP_LIMIT));
            case PERCENTILE_BY_SERVICE -> aggregation("""
                        "terms": {"field": "service", "size": 100},
                        "aggs": {"percentile": {"percentiles": {"field": "duration_ms", "percents": [%s], "keyed": false}}}
                        """.formatted(Query.PERCENTILE));
        };
    }

    private static String aggregation(String definition) {
        return "\"size\": 0, \"aggs\": {\"groups\": {%s}}".formatted(definition);
    }

    private static List<Row> groups(JsonNode buckets, String valuePointer) {
        return buckets.valueStream()
                .filter(bucket -> !bucket.at(valuePointer).isNull())
                .map(bucket -> new Row(
                        bucket.path("key").asText(), bucket.at(valuePointer).asDouble()))
                .toList();
    }

    private static List<Row> rows(JsonNode array, Function<JsonNode, Row> read) {
        return array.valueStream().map(read).toList();
    }
}
