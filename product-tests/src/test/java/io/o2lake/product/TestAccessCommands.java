package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class TestAccessCommands {
    private final ServerProcess server;

    TestAccessCommands(ServerProcess server) {
        this.server = server;
    }

    private int send(String user, String secret, String stream) throws Exception {
        return server.send(new Tenants.Login(user, secret)
                        .sign(server.anonymousRequest("/api/initech/" + stream + "/_json"))
                        .POST(HttpRequest.BodyPublishers.ofString("{\"n\":1}")))
                .statusCode();
    }

    private String secretOf(String... arguments) throws Exception {
        Launcher.Result result = server.run(arguments);
        assertThat(result.errors()).contains("shown only once");
        assertThat(result.out()).hasLineCount(1);
        return result.out().strip();
    }

    @Test
    void testWhatACommandChangesHoldsOnTheRunningServer() throws Exception {
        String token = secretOf("token", "add", "shipper", "--org=initech", "--streams=web*");
        assertThat(List.of(send("any", token, "web"), send("any", token, "mail")))
                .containsExactly(200, 403);

        server.run(
                        "a pässword\r\n".getBytes(UTF_8),
                        "user",
                        "add",
                        "ann@example.com",
                        "--org=initech",
                        "--role=editor",
                        "--password-file=-")
                .succeeded();
        assertThat(send("ann@example.com", "a pässword", "mail")).isEqualTo(200);

        String rotated = secretOf("user", "rotate", "ann@example.com", "--org=initech");
        assertThat(List.of(send("ann@example.com", rotated, "mail"), send("ann@example.com", "a pässword", "mail")))
                .containsExactly(200, 401);
        assertThat(server.log()).doesNotContain(token, rotated, "pässword");
    }
}
