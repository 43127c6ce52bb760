package io.o2lake.ingester;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.rpc.RetryInfo;
import com.google.rpc.Status;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.format.record.ColumnQuota;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What all protocols promise, each in its own words. */
final class TestProtocols extends ProtocolFixture {
    private static final String RECENT = Long.toString(Wire.RECENT);

    private static String expected(Wire wire, String http, String grpc) {
        return wire == Wire.OTLP_GRPC ? grpc : http;
    }

    @Test
    void successMeansStoredAndAPartIsToldFromTheWhole() throws IOException {
        int stored = 0;
        for (Wire wire : Wire.values()) {
            AggregatedHttpResponse whole = send(wire, Wire.RECENT, Wire.RECENT);
            assertThat(status(whole))
                    .as("%s", wire)
                    .isEqualTo(expected(wire, wire.name().startsWith("LOKI") ? "204" : "200", "OK"));
            assertThat(told(whole)).doesNotContain("retention");

            AggregatedHttpResponse part = send(wire, Wire.RECENT, Wire.TOO_OLD, Wire.RECENT);
            assertThat(status(part)).as("%s", wire).isEqualTo(expected(wire, "200", "OK"));
            assertThat(told(part)).as("%s", wire).contains("retention");

            AggregatedHttpResponse none = send(wire, Wire.TOO_OLD);
            assertThat(status(none))
                    .as("%s", wire)
                    .isEqualTo(expected(wire, wire == Wire.BULK ? "200" : "400", "INVALID_ARGUMENT"));
            assertThat(told(none)).as("%s", wire).contains("retention");

            stored += 4;
            assertThat(lake.column("s", "n")).as("%s", wire).isEqualTo(Collections.nCopies(stored, RECENT));
        }
    }

    @Test
    void overloadAndQuotasAreWhatEachSenderRetries() throws IOException {
        files.freeBytes = 0;
        for (Wire wire : Wire.values()) {
            AggregatedHttpResponse refused = send(wire, Wire.RECENT);
            assertThat(status(refused)).as("%s", wire).isEqualTo(expected(wire, "503", "UNAVAILABLE"));
            assertThat(refused.headers().get("retry-after")).isEqualTo("1");
            assertThat(told(refused)).contains("is full");
        }
        assertThat(json(send(Wire.HEC, Wire.RECENT)).get("code").intValue()).isEqualTo(9);
        assertThat(streams()).isEmpty();

        files.freeBytes = Long.MAX_VALUE;
        lake.lake().catalog().organizations().setQuota("default", 1024);
        directory.refresh();
        // What a payload expands to counts.
        byte[] padded = Wire.gzip(Wire.json("{}" + " ".repeat(1 << 20)));
        assertThat(status(call(Wire.FIREHOSE.headers(ROOT), Wire.FIREHOSE.envelope(padded))))
                .isEqualTo("200");
        for (Wire wire : Wire.values()) {
            assertThat(status(send(wire, Wire.RECENT)))
                    .as("%s", wire)
                    .isEqualTo(expected(wire, wire == Wire.HEC ? "503" : "429", "UNAVAILABLE"));
        }
        AggregatedHttpResponse samples = call(HttpMethod.POST, "/api/default/prometheus/api/v1/write", "");
        assertThat(status(samples)).isEqualTo("503");
        assertThat(told(samples)).contains("quota");
        Status details = Status.parseFrom(Base64.getDecoder()
                .decode(send(Wire.OTLP_GRPC, Wire.RECENT).headers().get("grpc-status-details-bin")));
        assertThat(details.getDetails(0).unpack(RetryInfo.class).getRetryDelay().getSeconds())
                .isGreaterThan(100);
        assertThat(lake.column("s", "n")).hasSize(1);
    }

    @Test
    void damagedRequestsAreTheSendersFault() throws IOException {
        Random random = new Random(1);
        for (Wire wire : Wire.values()) {
            Set<String> statuses = new HashSet<>();
            for (int round = 0; round < 60; round++) {
                boolean gzip = round % 4 == 3 && wire != Wire.OTLP_GRPC;
                byte[] body = gzip ? Wire.gzip(wire.body(Wire.TOO_OLD)) : wire.body(Wire.TOO_OLD, Wire.TOO_OLD);
                body[random.nextInt(body.length)] = (byte) random.nextInt();
                statuses.add(status(call(
                        wire.headers(ROOT).add("content-encoding", gzip ? "gzip" : "identity"),
                        round % 3 == 0 ? Arrays.copyOf(body, 1 + random.nextInt(body.length)) : body)));
            }
            assertThat(statuses)
                    .as("%s", wire)
                    .contains(expected(wire, "400", "INVALID_ARGUMENT"))
                    .isSubsetOf("200", "204", "400", "OK", "INVALID_ARGUMENT");
        }
    }

    @Test
    void theStreamsOfARequestCommitTogether() throws IOException {
        String body =
                "{'index':{'_index':'a'}}\n{'n':%1$s}\n{'index':{'_index':'b'}}\n{'n':%1$s}\n{'index':{'_index':'A'}}\n{'n':0}\n";
        assertThat(status(call(HttpMethod.PUT, "/api/default/_bulk", body.formatted(1))))
                .isEqualTo("200");
        failInWal(WatchedFiles.Action.WRITE);
        assertThat(status(call(HttpMethod.POST, "/api/default/_bulk", body.formatted(2))))
                .isEqualTo("503");
        files.before = _ -> {};
        assertThat(status(call(HttpMethod.POST, "/api/default/_bulk", body.formatted(3) + "no action\n")))
                .isEqualTo("400");
        assertThat(status(call(HttpMethod.POST, "/api/default/_bulk", body.formatted(4))))
                .isEqualTo("200");
        assertThat(lake.column("a", "n")).containsExactly("1", "0", "4", "0");
        assertThat(lake.column("b", "n")).containsExactly("1", "4");
    }

    @Test
    void aTornRequestLeavesNothingInAnyOfItsStreams() throws IOException {
        String body = "{'index':'a','event':{'n':%1$s}}{'index':'b','event':{'n':%1$s}}";
        call(HttpMethod.POST, "/api/default/_hec", body.formatted(1));
        call(HttpMethod.POST, "/api/default/_hec", body.formatted(2));
        Path segment = segment();
        lake.crash();
        byte[] written = Files.readAllBytes(segment);
        Files.write(segment, Arrays.copyOf(written, written.length - 1));
        lake.restart();
        assertThat(lake.column("a", "n")).containsExactly("1");
        assertThat(lake.column("b", "n")).containsExactly("1");
    }

    @Test
    void aForbiddenStreamCostsOnlyItsRecords() throws IOException {
        AccountChange onlyApp = new AccountChange(null, StreamPatterns.of(List.of("app*")), null, null, null, false);
        String token = lake.lake()
                .catalog()
                .accounts()
                .add(Principal.root("root"), "default", AccountKind.INGEST_TOKEN, "t", onlyApp)
                .token()
                .orElseThrow();
        directory.refresh();
        for (Wire wire : EnumSet.complementOf(EnumSet.of(Wire.BULK))) {
            assertThat(status(call(wire.headers("Bearer " + token), wire.body(Wire.RECENT))))
                    .as("%s", wire)
                    .isEqualTo(expected(wire, "403", "PERMISSION_DENIED"));
            assertThat(status(call(wire.headers(""), wire.body(Wire.RECENT))))
                    .as("%s", wire)
                    .isEqualTo(expected(wire, "401", "UNAUTHENTICATED"));
        }
        JsonNode reply = json(
                call(
                        RequestHeaders.builder(HttpMethod.POST, "/api/default/_bulk")
                                .add("authorization", "ApiKey " + token),
                        Wire.json(
                                "{'index':{'_index':'s'}}\n{}\n{'index':{'_index':'app'}}\n{}\n{'index':{'_index':'日志'}}\n{}\n")));
        assertThat(reply.findValues("status")).map(JsonNode::intValue).containsExactly(403, 200, 400);
        assertThat(streams()).containsExactly("app");
    }

    @Test
    void columnsStayWithinTheirLimitAcrossBuilders() throws IOException {
        String body = IntStream.range(0, 1100)
                .mapToObj(key -> "{'index':'s','event':{'k%s':'%s'}}".formatted(key, "x".repeat(5000)))
                .collect(joining());
        assertThat(status(call(HttpMethod.POST, "/api/default/_hec", body))).isEqualTo("200");
        assertThat(lake.snapshot("s").schema().columns())
                .hasSize(ColumnQuota.MAX_COLUMNS + 1)
                .containsKey("_all");
        assertThat(lake.column("s", "_all")).filteredOn(Objects::nonNull).hasSize(100);
    }

    @Test
    void theLimitOnStreamsCostsOnlyTheRecordsOfNewOnes() throws Exception {
        call(HttpMethod.POST, "/api/default/s/_json", "{'n':1}");
        try (Connection catalog = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.sqlite"));
                Statement statement = catalog.createStatement()) {
            statement.execute("""
                    WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < %s)
                    INSERT INTO streams (id, org, type, name, deleted, columns, settings, retention_days, schema_version)
                    SELECT n, org, type, 'copy' || n, deleted, columns, settings, retention_days, schema_version FROM copies, streams
                    """.formatted(Streams.MAX_STREAMS - 1));
        }
        JsonNode reply = json(call(
                HttpMethod.POST,
                "/api/default/_bulk",
                "{'index':{'_index':'new'}}\n{}\n{'index':{'_index':'s'}}\n{'n':2}\n"));
        assertThat(reply.findValues("status")).map(JsonNode::intValue).containsExactly(400, 200);
        assertThat(reply.findValue("reason").textValue()).contains("limit of 10000 streams");
        assertThat(status(call(HttpMethod.POST, "/api/default/new/_json", "{}")))
                .isEqualTo("400");
        assertThat(lake.column("s", "n")).containsExactly("1", "2");
    }
}
