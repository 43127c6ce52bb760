package io.o2lake.connector;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.MessageReader;
import io.o2lake.format.record.OtlpSpans;
import io.o2lake.http.MemoryBudget;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.Intake;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeQueries.Shared.class)
final class TestSpanViews {
    private static final Duration HOUR = Duration.ofHours(1);

    private final LakeQueries queries;
    private final List<String> spans = new ArrayList<>();

    TestSpanViews(LakeQueries queries) {
        this.queries = queries;
    }

    /** Adds a span that takes as many milliseconds as its id says. A name that ends in "!" has failed. */
    private void span(int trace, int id, int parent, String service, int kind, Duration start, String... attributes) {
        long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, LakeQueries.START.plus(start));
        spans.add("""
                {'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'%s'}}]},'scopeSpans':[{'spans':[
                 {'traceId':'%032x','spanId':'%016x','parentSpanId':'%016x','name':'op','kind':%s,'status':{'code':%s},
                  'startTimeUnixNano':%s,'endTimeUnixNano':%s,'attributes':[%s]}]}]}""".formatted(
                        service.replace("!", ""),
                        trace,
                        id,
                        parent,
                        kind,
                        service.endsWith("!") ? 2 : 0,
                        nanos,
                        nanos + id * 1_000_000L,
                        Stream.of(attributes)
                                .map(pair -> "{'key':'" + pair.replace("=", "','value':{'stringValue':'") + "'}}")
                                .collect(joining(","))));
    }

    private void send(String org, String stream) {
        Slice body = utf8Slice(("{'resourceSpans':[" + String.join(",", spans) + "]}").replace('\'', '"'));
        Ingester ingester = queries.lake().ingester();
        try (MemoryBudget.Account account = ingester.newAccount()) {
            Intake.Result result = ingester.submit(intake -> intake.ingest(
                            _ -> new StreamName(org, StreamType.TRACES, stream),
                            destinations -> OtlpSpans.read(MessageReader.ofJson(body), stream, destinations),
                            account))
                    .join();
            assertThat(result.storedCount()).isEqualTo(spans.size());
        }
        spans.clear();
    }

    @Test
    void findsEachKindOfCall() {
        String[] topic = {"messaging.system=kafka", "messaging.destination.name=paid"};
        span(1, 1, 0, "web", 2, HOUR);
        span(1, 2, 1, "web", 3, HOUR, "server.address=cart.local");
        span(1, 3, 2, "cart!", 2, HOUR);
        span(1, 4, 3, "cart", 1, HOUR);
        span(1, 5, 4, "cart!", 3, HOUR, "db.system=redis");
        // Of a client's span inside another, only the inner one is a call.
        span(1, 6, 1, "web", 3, HOUR, "rpc.system=aws-api", "rpc.service=S3");
        span(1, 7, 6, "web", 3, HOUR, "server.address=s3.example");
        span(1, 8, 1, "web", 4, HOUR, topic);
        span(1, 9, 8, "mail", 5, HOUR.multipliedBy(3), topic);
        span(1, 10, 8, "mail!", 5, HOUR, topic);
        span(1, 11, 8, "audit", 5, HOUR);
        // Instrumented by hand, and with no kinds.
        span(1, 12, 4, "tax", 1, HOUR);
        span(1, 13, 4, "cart", 3, HOUR);
        span(1, 14, 13, "cart", 2, HOUR);
        // The parent's id is of another trace.
        span(2, 15, 2, "stray", 2, HOUR);
        send("kinds", "spans");

        queries.assertQuery(
                        "SELECT client, client_type, server, server_type, failed, CAST(duration / 1000 AS integer) FROM kinds_traces.service_calls")
                .matches("""
                        VALUES ('web', 'service', 'cart', 'service', true, 2),
                               ('cart', 'service', 'redis', 'database', true, 5),
                               ('web', 'service', 's3.example', 'external', false, 7),
                               ('web', 'service', 'paid', 'queue', false, 8),
                               ('paid', 'queue', 'mail', 'service', false, 9),
                               ('paid', 'queue', 'mail', 'service', true, 10),
                               ('paid', 'queue', 'audit', 'service', false, 11),
                               ('cart', 'service', 'tax', 'service', false, 12),
                               ('cart', 'service', 'cart', 'service', false, 13)""");
        assertThat(
                        queries.rows(
                                "SELECT sum(calls), sum(errors), max(max_duration) FROM kinds_traces.service_graph WHERE server = 'mail'"))
                .containsExactly(List.of(2L, 1L, 10_000L));
        assertThat(
                        queries.rows(
                                "SELECT calls, errors, calls_per_second, avg_duration, max_duration FROM kinds_traces.service_operations WHERE service_name = 'cart' AND span_kind = '3'"))
                .containsExactly(List.of(2L, 1L, 2 / 60.0, 9000.0, 13_000L));
    }

    @Test
    void aTimeRangeLimitsEveryScanAndCutsNoCall() throws IOException {
        for (int hour = 1; hour <= 12; hour++) {
            Duration boundary = HOUR.multipliedBy(hour);
            span(hour, 1, 0, "a", 3, boundary.minusMillis(1), "server.address=b.local");
            span(hour, 2, 1, "b", 2, boundary.plusSeconds(59));
            // This callee's clock is behind.
            span(hour, 3, 0, "a", 3, boundary, "server.address=c.local");
            span(hour, 4, 3, "c", 2, boundary.minusSeconds(60));
        }
        send("hours", "spans");
        queries.lake().flush();
        String hour = "SELECT server, calls FROM hours_traces.service_graph WHERE _timestamp >= %s AND _timestamp < %s"
                .formatted(LakeQueries.time(HOUR.multipliedBy(5)), LakeQueries.time(HOUR.multipliedBy(6)));

        assertThat(queries.rows(hour)).containsExactlyInAnyOrder(List.of("b", 1L), List.of("c", 1L));
        assertThat(queries.counts(hour).get("filesInTimeRange")).isBetween(5L, 10L);
    }

    @Test
    void aSchemasViewsSpanItsStreams() {
        span(1, 1, 0, "a", 3, HOUR, "server.address=b.local");
        send("two", "children");
        span(1, 2, 1, "b", 2, HOUR);
        send("two", "spans");

        assertThat(queries.rows("SELECT server FROM two_traces.service_graph")).containsExactly(List.of("b"));
        assertThat(queries.rows("SELECT server FROM two_traces.\"children$service_graph\""))
                .containsExactly(List.of("b.local"));
        assertThat(queries.rows("SHOW TABLES FROM two_traces"))
                .contains(List.of("service_calls"), List.of("spans$service_operations"));
    }

    @Test
    void aShiftedTimeIsWhatTheEngineMakesOfIt() {
        span(1, 1, 0, "a", 3, HOUR.plusNanos(1000));
        send("shift", "spans");
        for (String interval :
                List.of("- INTERVAL '1.5' SECOND", "+ INTERVAL '2' DAY + INTERVAL '1' HOUR", "+ INTERVAL '1' MONTH")) {
            String expected = LakeQueries.time(HOUR.plusNanos(1000)) + interval;
            queries.assertQuery(
                            "SELECT _timestamp %s, count(*) FROM shift_traces.spans WHERE _timestamp %s = %s GROUP BY 1"
                                    .formatted(interval, interval, expected))
                    .matches("VALUES (%s, BIGINT '1')".formatted(expected));
        }
    }
}
