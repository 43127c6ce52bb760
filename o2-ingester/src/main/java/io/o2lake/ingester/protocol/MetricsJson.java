package io.o2lake.ingester.protocol;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.JsonSamples;
import io.o2lake.http.Guard;

/** Samples as JSON objects. */
final class MetricsJson implements Exchange {
    private Multiset<String> tables = ImmutableMultiset.of();

    static void register(Receiver receiver) {
        receiver.add(
                HttpMethod.POST,
                "/api/{org}/ingest/metrics/_json",
                "metrics-json",
                Guard.needing(Right.INGEST),
                (_, _) -> new MetricsJson());
    }

    @Override
    public StreamType type() {
        return StreamType.METRICS;
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        tables = JsonSamples.read(body, System.currentTimeMillis(), destinations);
    }

    /** Each metric has an entry. With several, the refusals have one more, without a name. */
    @Override
    public HttpResponse reply(Outcome outcome) {
        return outcome.toJsonReply(entries -> {
            if (tables.elementSet().size() <= 1) {
                outcome.addTo(entries.addObject().put("name", Iterables.getFirst(tables, "")));
                return;
            }
            tables.forEachEntry((table, count) -> entries.addObject()
                    .put("name", table)
                    .put("successful", count)
                    .put("failed", 0));
            if (!outcome.isWhole()) {
                outcome.addTo(entries.addObject().put("name", "")).put("successful", 0);
            }
        });
    }
}
