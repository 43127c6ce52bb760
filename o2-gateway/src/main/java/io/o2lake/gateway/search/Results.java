package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import io.o2lake.gateway.sql.Partial;
import java.io.IOException;
import java.util.List;

/** The replies of searches. */
final class Results {
    /** Of a reply that is put together in memory. */
    private static final int MAX_BYTES = 16 << 20;

    private Results() {}

    static Hits whole() {
        return new Hits(MAX_BYTES, _ -> {
            throw new IllegalArgumentException(
                    "The hits take more than the limit of 16 MiB: ask for fewer, or use _search_stream");
        });
    }

    static ObjectNode search(Search search, Stopwatch running) throws IOException {
        Hits hits = whole();
        Search.Outcome outcome = search.run(hits);
        return describe(search, hits, List.of(outcome), running).putRawValue("hits", hits.take());
    }

    /** All of a reply but its hits, of which the given queries have ended. */
    static ObjectNode describe(Search search, Hits hits, List<Search.Outcome> outcomes, Stopwatch running) {
        ObjectNode reply = describe(outcomes, running)
                .put("total", hits.total(search.request()))
                .put("from", search.request().from())
                .put("size", search.limit());
        search.buckets()
                .ifPresent(buckets ->
                        reply.put("histogram_interval", buckets.width().toSeconds()));
        return reply;
    }

    static ObjectNode describe(List<Search.Outcome> outcomes, Stopwatch running) {
        long took = running.elapsed().toMillis();
        List<String> missing = outcomes.stream()
                .flatMap(outcome -> outcome.missing().stream())
                .distinct()
                .toList();
        ObjectNode reply = JsonNodeFactory.instance.objectNode().put("took", took);
        reply.putObject("took_detail").put("total", took);
        reply.put(
                        "scan_size",
                        outcomes.stream()
                                        .mapToLong(outcome -> outcome.work().bytes())
                                        .sum()
                                >> 20)
                .put(
                        "scan_records",
                        outcomes.stream()
                                .mapToLong(outcome -> outcome.work().rows())
                                .sum())
                .put("cached_ratio", 0)
                .put(
                        "trace_id",
                        outcomes.isEmpty() ? "" : outcomes.getLast().work().queryId());
        return Partial.mark(reply, missing);
    }
}
