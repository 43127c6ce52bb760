package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;

/** Calls the search API of the organization {@code default} as the root user. */
record SearchApi(ServerProcess server) {
    static final ObjectMapper JSON = new ObjectMapper();

    /** The end of a stream has no name. */
    record Event(String name, String data) {
        JsonNode json() {
            return parse(data);
        }
    }

    static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError(json, e);
        }
    }

    static ObjectNode request(String sql, long startMicros, long endMicros) {
        ObjectNode request = JSON.createObjectNode();
        request.putObject("query")
                .put("sql", sql)
                .put("start_time", startMicros)
                .put("end_time", endMicros);
        return request;
    }

    JsonNode search(JsonNode request) throws IOException, InterruptedException {
        return parse(
                server.call("POST", "/api/default/_search", request.toString()).body());
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return parse(server.call("GET", "/api/default/" + path, "").body());
    }

    List<Event> stream(JsonNode request) throws IOException, InterruptedException {
        HttpResponse<String> response = server.call("POST", "/api/default/_search_stream", request.toString());
        assertThat(response.headers().firstValue("content-type"))
                .as(response.body())
                .contains("text/event-stream");
        return Splitter.on("\n\n")
                .omitEmptyStrings()
                .splitToStream(response.body())
                .map(SearchApi::event)
                .toList();
    }

    private static Event event(String text) {
        List<String> lines = Splitter.on('\n').splitToList(text);
        return new Event(
                lines.size() == 1 ? "" : lines.getFirst().substring("event: ".length()),
                lines.getLast().substring("data: ".length()));
    }

    static List<JsonNode> hits(List<Event> events) {
        return events.stream()
                .filter(event -> event.name().equals("search_response_hits"))
                .flatMap(event -> event.json().get("hits").valueStream())
                .toList();
    }

    static List<Long> numbers(JsonNode reply) {
        assertThat(reply.has("hits")).as("%s", reply).isTrue();
        return reply.get("hits")
                .valueStream()
                .map(hit -> hit.path("n").asLong())
                .toList();
    }
}
