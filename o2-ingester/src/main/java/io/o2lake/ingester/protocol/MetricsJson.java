package io.o2lake.ingester.protocol;
import com.linecorp.armeria.common.HttpMethod;
import io.airlift.slice.Slice;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.JsonSamples;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import com.linecorp.armeria.common.HttpResponse;

/** Samples as JSON objects. */
record MetricsJson(StreamName stream) implements Exchange {
    static void register(Receiver receiver) {
        receiver.add(
                HttpMethod.POST,
                "/api/{org}/ingest/metrics/_json",
                "metrics-json",
                Guard.needing(Right.INGEST),
                (context, _) -> new MetricsJson(MetricTables.samples(Caller.of(context).organization())));
    }

    @Override
    public StreamType type() {
        return StreamType.METRICS;
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        JsonSamples.read(body, System.currentTimeMillis(), destinations);
    }

    @Override
    public HttpResponse reply(Outcome outcome) {
        return outcome.toJsonReply(stream);
    }
}
