package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** A span as OTLP's JSON. JSON is written with single quotes here. */
record SentSpan(
        String trace,
        int id,
        int parent,
        String service,
        String name,
        int kind,
        Instant start,
        long micros,
        String more) {
    static String hex(int spanId) {
        return "%016x".formatted(spanId);
    }

    static void send(ServerProcess server, String org, String stream, SentSpan... spans)
            throws IOException, InterruptedException {
        String body = Stream.of(spans).map(SentSpan::toJson).collect(joining(",", "{'resourceSpans':[", "]}"));
        HttpResponse<String> reply = server.send(server.request("/api/" + org + "/v1/traces")
                .headers("Content-Type", "application/json", "stream-name", stream)
                .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
        assertThat(reply.body()).isEqualTo("{}");
    }

    private String toJson() {
        long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, start);
        return """
                {'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'%s'}}]},'scopeSpans':[{'spans':[
                 {'traceId':'%s','spanId':'%s','parentSpanId':'%s','name':'%s','kind':%s,'startTimeUnixNano':%s,'endTimeUnixNano':%s%s}]}]}""".formatted(
                        service,
                        trace,
                        hex(id),
                        hex(parent),
                        name,
                        kind,
                        nanos,
                        nanos + micros * 1000,
                        more.isEmpty() ? "" : "," + more);
    }

    static JsonNode json(String singleQuoted) throws IOException {
        return new ObjectMapper().readTree(singleQuoted.replace('\'', '"'));
    }

    static JsonNode get(ServerProcess server, String path, int status) throws IOException, InterruptedException {
        HttpResponse<String> reply = server.call("GET", path, "");
        assertThat(reply.statusCode()).as("%s gave %s", path, reply.body()).isEqualTo(status);
        return new ObjectMapper().readTree(reply.body());
    }
}
