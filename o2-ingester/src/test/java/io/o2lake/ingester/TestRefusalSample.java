package io.o2lake.ingester;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.linecorp.armeria.common.HttpMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

final class TestRefusalSample extends ProtocolFixture {
    private List<String> sampled(String column) throws IOException {
        lake.flush();
        return lake.column(RefusalSample.STREAM, column);
    }

    @Test
    void tellsWhoWasRefusedWhereAndWhy() throws IOException {
        call(
                HttpMethod.POST,
                "/api/default/_hec",
                "{'index':'a','event':1,'time':1e9}{'index':'b'}{'index':'b'}{'event':1}");
        call(Wire.OTLP_JSON.headers(ROOT).set("user-agent", "agent/1"), Wire.json("{"));
        call(Wire.JSON.headers(""), Wire.json("7"));
        assertThat(sampled("stream")).containsExactly("a", "b", "s");
        assertThat(sampled("protocol")).containsExactly("hec", "hec", "otlp-http");
        assertThat(sampled("records")).containsExactly("3", "3", "0");
        assertThat(sampled("sender")).containsOnly("127.0.0.1");
        assertThat(sampled("user_name")).containsOnly("root");
        assertThat(sampled("user_agent")).endsWith("agent/1");
        assertThat(String.join("\n", sampled("reason")))
                .containsSubsequence("retention", "record 2 (line 1): it has no member 'event'", "cut off");
        assertThat(lake.snapshot(RefusalSample.STREAM).schema().settings().retentionDays())
                .isEqualTo(7);
    }

    @Test
    void whatWasRefusedInAnOutageIsStoredAfterIt() throws IOException {
        files.freeBytes = 0;
        send(Wire.LOKI_JSON, Wire.RECENT);
        lake.ingester().refusals().storeWaiting();
        files.freeBytes = Long.MAX_VALUE;
        assertThat(sampled("status")).containsExactly("503");
    }

    @Test
    void nobodyElseWritesThereAndNoOrganizationComesOfIt() throws IOException {
        call(HttpMethod.POST, "/api/typo/s/_json", "7");
        assertThat(status(call(HttpMethod.POST, "/api/default/_Refusals/_json", "{'reason':'forged'}")))
                .isEqualTo("403");
        assertThat(sampled("reason")).containsExactly("Only the server writes to the stream _refusals");
        assertThat(lake.lake().catalog().streams().organizations()).containsExactly("default");
    }

    @Test
    void isBoundedEachMinuteAndFairBetweenSenders() throws IOException {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        List<JsonNode> rows = new ArrayList<>();
        InstantSource clock = now::get;
        RefusalSample sample =
                new RefusalSample(lake.lake().catalog().streams(), clock.withZone(ZoneOffset.UTC), (_, json) -> {
                    try {
                        new ObjectMapper().readTree(json.getBytes()).forEach(rows::add);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        for (int minute = 1; minute <= 2; minute++) {
            for (int refusal = 0; refusal < 10_000; refusal++) {
                sample.note(
                        new RefusalSample.Sender("default", "host" + refusal / 100, "u", "", "json"),
                        "s",
                        400,
                        1,
                        "x".repeat(1000));
                sample.storeWaiting();
            }
            assertThat(rows)
                    .hasSize(100 * minute)
                    .allMatch(row -> row.get("reason").textValue().length() == 400);
            assertThat(rows.stream().map(row -> row.get("sender")).distinct()).hasSize(20);
            now.set(now.get().plusSeconds(60));
        }
    }
}
