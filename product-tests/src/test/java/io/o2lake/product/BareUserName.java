package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;

/** Trino's plain HTTP port is for its own nodes, and by default would believe whatever name a caller gives. */
final class BareUserName {
    private BareUserName() {}

    static void assertRefused(ServerProcess server, URI internal) throws IOException, InterruptedException {
        assertThat(internal).hasScheme("http").hasHost("127.0.0.1");
        HttpRequest.Builder bare = HttpRequest.newBuilder().header("X-Trino-User", server.user());
        for (String path : List.of("/v1/task", "/v1/memory", "/v1/thread", "/metrics")) {
            assertThat(server.send(bare.copy().uri(internal.resolve(path))).statusCode())
                    .as("%s%s", internal, path)
                    .isIn(401, 403);
        }
        // A worker has no such endpoints.
        for (HttpRequest.Builder request : List.of(
                bare.copy()
                        .uri(internal.resolve("/v1/statement"))
                        .POST(HttpRequest.BodyPublishers.ofString("SELECT 1")),
                bare.copy().uri(internal.resolve("/v1/query")))) {
            assertThat(server.send(request).statusCode())
                    .as("%s", request.build())
                    .isIn(401, 403, 404);
        }
    }
}
