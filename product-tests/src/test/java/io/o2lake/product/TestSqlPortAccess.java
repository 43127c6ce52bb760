package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.testing.Concurrently;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every endpoint of the SQL port, the web UI's included, as everyone. */
@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestSqlPortAccess {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<Who> READERS =
            EnumSet.of(Who.OTHER_ADMIN, Who.VIEWER, Who.SERVICE_ACCOUNT, Who.LIMITED, Who.EDITOR, Who.ADMIN, Who.ROOT);
    private static final String PRIVATE_TEXT = "the_viewers_own_words";

    private static final Set<Who> OWNERS = EnumSet.of(Who.VIEWER, Who.ROOT);
    /** Signing in and out, and the server's version and health. */
    private static final String PUBLIC = "(GET|HEAD) /(v1/(info.*|status))?|\\w+ /ui(/(auth|static)/.*|/legacy/log.*)?";
    /** By method and path. Whatever else there is, or comes with a later Trino, must be closed to all but root. */
    private static final Map<String, Set<Who>> RULES = Map.of(
            PUBLIC,
            EnumSet.allOf(Who.class),
            "\\w+ (/v1/(statement|query)|/ui/api/(query|cluster|stats))",
            READERS,
            "\\w+ /(v1|ui/api)/query/.+",
            OWNERS);

    private final ServerProcess server;
    private final Tenants tenants;
    private final Map<Who, String> cookies = new EnumMap<>(Who.class);

    TestSqlPortAccess(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
        for (Who who : Who.values()) {
            signIn(tenants.login(who)).ifPresent(cookie -> cookies.put(who, cookie));
        }
    }

    private HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(
                        URI.create("https://127.0.0.1:" + server.ports().sql() + path))
                .timeout(Launcher.PATIENCE)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
    }

    private Optional<String> signIn(Tenants.Login login) throws Exception {
        return server.send(request(
                        "POST",
                        "/ui/auth/login",
                        JSON.writeValueAsString(Map.of("username", login.user(), "password", login.secret()))))
                .headers()
                .firstValue("Set-Cookie")
                .map(cookie -> cookie.substring(0, cookie.indexOf(';')));
    }

    private HttpResponse<String> send(Who who, HttpRequest.Builder request) throws Exception {
        return server.send(tenants.login(who)
                .sign(cookies.containsKey(who) ? request.header("Cookie", cookies.get(who)) : request));
    }

    /** Follows a query to its end, and returns the last page. */
    private JsonNode run(Who who, String sql, String... headers) throws Exception {
        HttpRequest.Builder request = request("POST", "/v1/statement", sql);
        HttpResponse<String> response = send(who, headers.length == 0 ? request : request.headers(headers));
        while (JSON.readTree(response.body()).has("nextUri")) {
            response = server.send(HttpRequest.newBuilder(
                    URI.create(JSON.readTree(response.body()).get("nextUri").asText())));
        }
        return JSON.readTree(response.body());
    }

    @Test
    void testEveryEndpoint() throws Exception {
        String query =
                run(Who.VIEWER, "SELECT '" + PRIVATE_TEXT + "'").get("id").asText();
        String node = (String)
                server.column("SELECT node_id FROM system.runtime.nodes").getFirst();
        Set<TrinoEndpoints.Endpoint> endpoints = TrinoEndpoints.find();
        assertThat(RULES.keySet())
                .allMatch(rule -> endpoints.stream()
                        .anyMatch(endpoint -> endpoint.toString().matches(rule)));
        List<Who> everyone = List.of(Who.values());
        Set<Who> sawText = EnumSet.noneOf(Who.class);
        for (TrinoEndpoints.Endpoint endpoint : endpoints) {
            String path = endpoint.path()
                    .replace("{queryId}", query)
                    .replace("{nodeId}", node)
                    .replace("{taskId}", query + ".0.0.0")
                    .replaceAll("\\{[^}]*}", "0");
            List<HttpResponse<String>> replies = Concurrently.run(
                    everyone.size(), index -> send(everyone.get(index), sample(endpoint.method(), path)));
            Set<Who> passed = EnumSet.noneOf(Who.class);
            for (Who who : Who.values()) {
                HttpResponse<String> reply = replies.get(everyone.indexOf(who));
                tenants.assertNoSecretIn(reply.body());
                if (!Set.of(401, 403, 404).contains(reply.statusCode())
                        && !reply.headers().firstValue("Location").orElse("").contains("login")) {
                    passed.add(who);
                }
                if (reply.body().contains(PRIVATE_TEXT)) {
                    sawText.add(who);
                }
            }
            Optional<String> rule =
                    RULES.keySet().stream().filter(endpoint.toString()::matches).findFirst();
            if (rule.isEmpty()) {
                assertThat(passed).as("%s", endpoint).isSubsetOf(Who.ROOT);
            } else if (!rule.get().equals(PUBLIC)) {
                assertThat(passed).as("%s", endpoint).isEqualTo(RULES.get(rule.get()));
            }
        }
        assertThat(sawText).isEqualTo(OWNERS);
        System.out.printf("%s endpoints of the SQL port, as %s callers%n", endpoints.size(), Who.values().length);
    }

    /** Trino looks at a body's type before it asks who sent it. */
    private HttpRequest.Builder sample(String method, String path) {
        return switch (path) {
            case "/v1/announce" -> request(method, path, "").setHeader("Content-Type", "text/plain");
            case "/v1/info/state" -> request(method, path, "\"ACTIVE\"");
            case "/ui/auth/login" -> request(method, path, "{}");
            case "/ui/legacy/login" ->
                request(method, path, "username=admin").setHeader("Content-Type", "application/x-www-form-urlencoded");
            default -> request(method, path, "");
        };
    }

    @Test
    void testNoHeaderNamesAnotherUser() throws Exception {
        for (String header : List.of("X-Trino-User", "X-Trino-Original-User")) {
            for (String other : List.of(server.user(), "viewer")) {
                assertThat(run(Who.OTHER_ADMIN, "SELECT 1", header, other)
                                .at("/error/message")
                                .asText())
                        .contains("cannot impersonate");
                for (String path : List.of("/v1/query", "/ui/api/query", "/v1/thread")) {
                    assertThat(send(Who.OTHER_ADMIN, request("GET", path, "").header(header, other))
                                    .statusCode())
                            .as(path)
                            .isIn(403, 500);
                }
            }
        }
        assertThat(run(Who.ADMIN, "SELECT 1", "X-Trino-Session", "resource_overcommit=true")
                        .at("/error/message")
                        .asText())
                .contains("Only the root user");
    }

    @Test
    void testASessionOfTheWebUiEndsWithItsPasswordOrUser() throws Exception {
        assertThat(cookies.keySet()).isEqualTo(READERS);
        String first = signIn(tenants.addUser("acme", "browser", "viewer", "*")).orElseThrow();
        assertThat(statusWith(first)).isEqualTo(200);

        tenants.call(tenants.login(Who.ADMIN), "PUT", "/api/acme/users/browser", "{'password':'another password'}");
        String second = signIn(new Tenants.Login("browser", "another password")).orElseThrow();
        assertThat(List.of(statusWith(first), statusWith(second))).containsExactly(401, 200);

        tenants.call(tenants.login(Who.ADMIN), "DELETE", "/api/acme/users/browser", "");
        assertThat(statusWith(second)).isEqualTo(401);
    }

    private int statusWith(String cookie) throws Exception {
        return server.send(request("GET", "/ui/api/query", "").header("Cookie", cookie))
                .statusCode();
    }
}
