package io.o2lake.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Plays a web shop, whose payments run out of database connections for a tenth of the time. */
final class Shop {
    private static final int SCRAPE_SECONDS = 15;
    private static final int POOL_SIZE = 20;
    private static final int POOL_TIMEOUT_MILLIS = 2000;
    private static final String TIMEOUT =
            "PoolExhaustedException: timeout after %s ms waiting for a connection to postgresql"
                    .formatted(POOL_TIMEOUT_MILLIS);
    private static final int SERVER = 2;
    private static final int CLIENT = 3;
    private static final int ERROR = 2;

    private record Visit(String traceId, String user, boolean inIncident, Telemetry out) {}

    private record Outcome(long endMicros, boolean failed) {}

    private final Random random = new Random();
    private final Meters meters;
    private final long incidentStart;
    private final long incidentEnd;
    private long second;

    /** Takes epoch seconds. */
    Shop(long start, long end) {
        this.second = start;
        this.meters = new Meters("run-" + end);
        this.incidentStart = end - (end - start) / 4;
        this.incidentEnd = incidentStart + (end - start) / 10;
    }

    Telemetry runUntil(long end) {
        Telemetry out = Telemetry.empty();
        for (; second < end; second++) {
            long micros = TimeUnit.SECONDS.toMicros(second);
            boolean inIncident = second >= incidentStart && second < incidentEnd;
            long visits = Math.round(1.6 + 0.6 * Math.sin(second / 300.0) + random.nextDouble(-1, 1));
            for (int visit = 0; visit < visits; visit++) {
                visit(micros + random.nextInt(1_000_000), inIncident, out);
            }
            if (second % SCRAPE_SECONDS == 0) {
                meters.scrape(micros, inIncident ? POOL_SIZE : random.nextInt(3, 9), out.samples());
            }
        }
        return out;
    }

    private void visit(long micros, boolean inIncident, Telemetry out) {
        Operation page = Operation.PAGES.get(random.nextInt(Operation.PAGES.size()));
        Visit visit = new Visit(id(16), "u" + random.nextInt(1000, 1200), inIncident, out);
        Outcome outcome = run(page, visit, "", micros);
        int status = outcome.failed() ? 500 : 200;
        out.accessLogs()
                .addObject()
                .put("_timestamp", outcome.endMicros())
                .put("level", outcome.failed() ? "error" : "info")
                .put("message", "%s HTTP/1.1 %s".formatted(page.name(), status))
                .put("status", status)
                .put("took_ms", (outcome.endMicros() - micros) / 1000)
                .put("client_ip", "192.0.2." + random.nextInt(1, 255))
                .put("request_id", visit.traceId());
    }

    private Outcome run(Operation operation, Visit visit, String parentId, long start) {
        String spanId = id(8);
        boolean waits = visit.inIncident() && operation.equals(Operation.RECORD_PAYMENT);
        boolean failed = waits && random.nextInt(10) < 7;
        long own = failed
                ? POOL_TIMEOUT_MILLIS * 1000L
                : Math.round((waits ? 600 : operation.millis()) * 1000 * Math.exp(random.nextGaussian() / 3));
        long time = start + own / 2;
        for (Iterator<Operation> calls = operation.calls().iterator(); calls.hasNext() && !failed; ) {
            Outcome call = run(calls.next(), visit, spanId, time);
            time = call.endMicros() + random.nextInt(50, 400);
            failed = call.failed();
        }
        Outcome outcome = new Outcome(time + own / 2, failed);
        span(operation, visit, start, outcome).put("spanId", spanId).put("parentSpanId", parentId);
        log(operation, visit, spanId, start, outcome);
        if (!operation.isQuery()) {
            meters.count(operation.service(), failed, (outcome.endMicros() - start) / 1e6);
        }
        return outcome;
    }

    private static ObjectNode span(Operation operation, Visit visit, long start, Outcome outcome) {
        ObjectNode resource = visit.out().spans().addObject();
        attribute(resource.putObject("resource"), "service.name", operation.service());
        ObjectNode span = resource.putArray("scopeSpans")
                .addObject()
                .putArray("spans")
                .addObject()
                .put("traceId", visit.traceId())
                .put("name", operation.name())
                .put("kind", operation.isQuery() ? CLIENT : SERVER)
                .put("startTimeUnixNano", Long.toString(start * 1000))
                .put("endTimeUnixNano", Long.toString(outcome.endMicros() * 1000));
        if (operation.isQuery()) {
            attribute(span, "db.system.name", operation.database());
        } else {
            attribute(span, "user.id", visit.user());
        }
        if (outcome.failed()) {
            span.putObject("status").put("code", ERROR).put("message", operation.isQuery() ? TIMEOUT : "A call failed");
        }
        return span;
    }

    private static void attribute(ObjectNode owner, String key, String value) {
        owner.putArray("attributes")
                .addObject()
                .put("key", key)
                .putObject("value")
                .put("stringValue", value);
    }

    private void log(Operation operation, Visit visit, String spanId, long start, Outcome outcome) {
        long millis = (outcome.endMicros() - start) / 1000;
        boolean slow = millis > (operation.isQuery() ? 2 * operation.millis() : 400);
        String level = outcome.failed() ? "error" : slow ? "warn" : operation.isQuery() ? "debug" : "info";
        String message = switch (level) {
            case "error" -> operation.isQuery() ? TIMEOUT : operation.name() + " failed: upstream timeout";
            case "warn" -> "Slow %s took %s ms".formatted(operation.name(), millis);
            case "debug" -> "Ran %s on %s".formatted(operation.name(), operation.database());
            default -> operation.message();
        };
        visit.out()
                .appLogs()
                .addObject()
                .put("_timestamp", outcome.endMicros())
                .put("level", level)
                .put("message", message)
                .put("service", operation.service())
                .put(
                        "hostname",
                        operation.service() + "-"
                                + Math.floorMod(visit.traceId().hashCode(), 3))
                .put("took_ms", millis)
                .put("user_id", visit.user())
                .put("trace_id", visit.traceId())
                .put("span_id", spanId);
    }

    private String id(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
