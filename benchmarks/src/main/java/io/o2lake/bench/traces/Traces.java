package io.o2lake.bench.traces;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.trace.v1.Span.SpanKind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Seeded traces, spread evenly over some hours. Any one can be made from its number. Safe for many threads. */
record Traces(long seed, long count, Instant start, Duration length) {
    /** Long enough for some traces to lie in two hours. */
    private static final long MAX_QUEUE_NANOS = Duration.ofMinutes(10).toNanos();

    private static final int PODS_A_SERVICE = 3;
    private static final double FAILING_SHARE = 0.01;

    record Pod(String service, int number) {}

    /** One of the two ends of a call, or the root. {@code parent} is 0 for the root. */
    record Part(
            Pod pod, Call call, SpanKind kind, long id, long parent, long startNanos, long endNanos, boolean failed) {}

    record Edge(String client, String clientType, String server, String serverType) {}

    record Counts(long calls, long errors) {
        Counts plus(Counts other) {
            return new Counts(calls + other.calls, errors + other.errors);
        }
    }

    /** @param calls what the service graph must make of it */
    record Trace(ByteString id, List<Part> parts, Map<Edge, Counts> calls) {
        String hexId() {
            return HexFormat.of().formatHex(id.toByteArray());
        }
    }

    static Traces ofSpans(long seed, long spans, Instant start, Duration length) {
        int cycle = Call.FLOWS.size();
        return new Traces(seed, Math.ceilDiv(spans, (long) cycle * Call.MEAN_SPANS) * cycle, start, length);
    }

    long spans() {
        return count * Call.MEAN_SPANS;
    }

    Trace trace(long number) {
        RandomGenerator random = new SplittableRandom(new SplittableRandom(seed << 40 | number).nextLong());
        byte[] id = new byte[16];
        random.nextBytes(id);
        Trace trace = new Trace(ByteString.copyFrom(id), new ArrayList<>(), new HashMap<>());
        long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, start)
                + (long) ((double) number / count * (length.toNanos() - MAX_QUEUE_NANOS - 1e9));
        new Walk(trace, random)
                .serve(Call.FLOWS.get((int) (number % Call.FLOWS.size())), SpanKind.SPAN_KIND_SERVER, 0, nanos);
        return trace;
    }

    Map<Edge, Counts> topology() {
        Map<Edge, Counts> edges = new HashMap<>();
        for (long number = 0; number < count; number++) {
            trace(number).calls().forEach((edge, counts) -> edges.merge(edge, counts, Counts::plus));
        }
        return edges;
    }

    private record Walk(Trace trace, RandomGenerator random) {
        Part serve(Call call, SpanKind kind, long parent, long startNanos) {
            Pod pod = new Pod(call.name(), random.nextInt(PODS_A_SERVICE));
            long id = random.nextLong() | 1;
            long nanos = startNanos + pause();
            for (Call inner : call.inner()) {
                nanos = make(inner, pod, id, nanos).endNanos() + pause();
            }
            return add(new Part(pod, call, kind, id, parent, startNanos, nanos, fails()));
        }

        private Part make(Call call, Pod caller, long parent, long startNanos) {
            long id = random.nextLong() | 1;
            long endNanos = startNanos + pause();
            boolean failed = fails();
            if (call.target() == Call.Target.SERVICE) {
                Part served = serve(call, SpanKind.SPAN_KIND_SERVER, id, endNanos);
                endNanos = served.endNanos() + pause();
                failed = served.failed();
            } else if (call.target() == Call.Target.QUEUE) {
                for (Call consumer : call.inner()) {
                    Part consumed = serve(
                            new Call(Call.Target.QUEUE, consumer.name(), call.name(), consumer.inner()),
                            SpanKind.SPAN_KIND_CONSUMER,
                            id,
                            endNanos + random.nextLong(MAX_QUEUE_NANOS));
                    count(new Edge(call.name(), "queue", consumer.name(), "service"), consumed.failed());
                }
            }
            count(
                    new Edge(
                            caller.service(),
                            "service",
                            call.name(),
                            call.target().toString()),
                    failed);
            SpanKind kind =
                    call.target() == Call.Target.QUEUE ? SpanKind.SPAN_KIND_PRODUCER : SpanKind.SPAN_KIND_CLIENT;
            return add(new Part(caller, call, kind, id, parent, startNanos, endNanos, failed));
        }

        private void count(Edge edge, boolean failed) {
            trace.calls().merge(edge, new Counts(1, failed ? 1 : 0), Counts::plus);
        }

        private Part add(Part part) {
            trace.parts().add(part);
            return part;
        }

        private long pause() {
            return 100_000 + (long) (1e6 * Math.min(random.nextExponential(), 20));
        }

        private boolean fails() {
            return random.nextDouble() < FAILING_SHARE;
        }
    }
}
