package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import io.o2lake.gateway.sql.TimeRange;
import java.io.IOException;
import java.util.List;

/** Sends a search's hits a slice of time at a time, in the order that the whole result has. */
record StreamedSearch(Search search, Stopwatch running) implements Events.Source {
    private static final int CHUNK_BYTES = 1 << 20;

    @Override
    public void sendTo(Events events) throws IOException {
        double whole = length(search.request().range());
        double done = 0;
        long wanted = search.limit();
        progress(events, 0);
        for (TimeRange slice : search.slices()) {
            Hits hits = new Hits(CHUNK_BYTES, full -> send(events, slice, full, List.of()));
            send(events, slice, hits, List.of(search.run(slice, wanted, hits)));
            wanted -= hits.taken();
            done += length(slice);
            if (wanted <= 0) {
                break;
            }
            progress(events, (int) Math.min(99, 100 * done / whole));
        }
        progress(events, 100);
    }

    private static double length(TimeRange range) {
        return range.endMicros() - range.startMicros();
    }

    private static void progress(Events events, int percent) {
        events.send("progress", JsonNodeFactory.instance.objectNode().put("percent", percent));
    }

    private void send(Events events, TimeRange slice, Hits hits, List<Search.Outcome> ended) {
        ObjectNode metadata = JsonNodeFactory.instance.objectNode();
        metadata.set("results", Results.describe(search, hits, ended, running));
        metadata.put("streaming_aggs", false)
                .putObject("time_offset")
                .put("start_time", slice.startMicros())
                .put("end_time", slice.endMicros());
        events.send("search_response_metadata", metadata);
        events.send(
                "search_response_hits", JsonNodeFactory.instance.objectNode().putRawValue("hits", hits.take()));
    }
}
