package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.stream.IntStream;

/** A trace whose spans come late, children first, through both of a cluster's ingesters and on both sides of an hour's end. */
record ScatteredTrace(Cluster cluster, Instant hour) {
    private static final String ID = "d".repeat(32);
    private static final String STREAM = "scattered";

    void sendAndCheck() throws Exception {
        ServerProcess first = cluster.ingesters.getFirst();
        ServerProcess second = cluster.ingesters.getLast();
        SentSpan.send(first, "default", STREAM, new SentSpan("e".repeat(32), 1, 0, "another", "op", 2, hour, 1, ""));
        send(first, 5, 2);
        send(second, 4, 1);
        assertWhole("before a flush", 4, 5);
        cluster.flush();
        cluster.compact();
        assertWhole("once indexed", 4, 5);

        send(second, 3, 0);
        send(first, 2, -1);
        assertWhole("with late spans in memory", 2, 3, 4, 5);
        first.flush();
        send(first, 1, -2);
        assertWhole("with one in a file that is not indexed", 1, 2, 3, 4, 5);
        cluster.flush();
        assertWhole("before compaction", 1, 2, 3, 4, 5);
        cluster.compact();
        assertWhole("after compaction", 1, 2, 3, 4, 5);

        assertThat(cluster.coordinator.column("SELECT count(*) FROM default_traces.\"scattered$files\""))
                .containsExactly(2L);
        assertThat(cluster.coordinator
                        .query("EXPLAIN ANALYZE VERBOSE SELECT * FROM default_traces.scattered WHERE trace_id = '%s'"
                                .formatted(ID))
                        .toString())
                .contains("'traceIndexesRead' = LongCount{total=1}");
        assertThat(cluster.coordinator.column(
                        "SELECT client || server FROM default_traces.\"scattered$service_graph\""))
                .containsExactlyInAnyOrder("s1s2", "s2s3", "s3s4", "s4s5");
    }

    private void send(ServerProcess ingester, int id, int secondsPastHour) throws Exception {
        SentSpan.send(
                ingester,
                "default",
                STREAM,
                new SentSpan(ID, id, id - 1, "s" + id, "op", 2, hour.plusSeconds(secondsPastHour), 1, ""));
    }

    /** It asks an ingester, which has to find the coordinator. */
    private void assertWhole(String when, int... ids) throws Exception {
        JsonNode trace =
                SentSpan.get(cluster.ingesters.getFirst(), "/api/default/%s/traces/%s".formatted(STREAM, ID), 200);
        assertThat(trace.get("hits").findValuesAsText("span_id"))
                .as(when)
                .isEqualTo(IntStream.of(ids).mapToObj(SentSpan::hex).toList());
    }
}
