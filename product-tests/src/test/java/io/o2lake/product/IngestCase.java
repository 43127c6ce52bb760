package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Requests, and the rows that a query must then give. In both, {@code {stream}} stands for the stream's name. */
record IngestCase(String name, String why, List<Request> requests, String sql, JsonNode rows) {
    private static final ObjectMapper JSON = new ObjectMapper();

    record Request(String path, Map<String, String> headers, String body, boolean gzip, int status) {}

    static List<IngestCase> readAll(Path file) throws IOException {
        return JSON.readerFor(IngestCase.class)
                .<IngestCase>readValues(Files.readString(file))
                .readAll();
    }

    /** @param copy tells apart the streams of one case */
    void send(ServerProcess server, String copy) throws IOException, InterruptedException {
        for (Request request : requests) {
            String body = fill(request.body(), copy);
            HttpRequest.Builder builder = server.request(fill(request.path(), copy))
                    .POST(HttpRequest.BodyPublishers.ofByteArray(
                            request.gzip() ? Gzip.compress(body) : body.getBytes(UTF_8)));
            request.headers().forEach((header, value) -> builder.header(header, fill(value, copy)));
            if (request.gzip()) {
                builder.header("Content-Encoding", "gzip");
            }
            HttpResponse<String> response = server.send(builder);
            assertThat(response.statusCode())
                    .as("%s: %s", name, response.body())
                    .isEqualTo(request.status());
        }
    }

    void assertStored(ServerProcess server, String copy) throws IOException, SQLException {
        assertThat(JSON.writeValueAsString(server.query(fill(sql, copy))))
                .as(why)
                .isEqualTo(rows.toString());
    }

    private String fill(String text, String copy) {
        return text.replace("{stream}", name.replace('-', '_') + "_" + copy);
    }
}
