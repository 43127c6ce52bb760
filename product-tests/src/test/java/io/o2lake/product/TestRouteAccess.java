package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Concurrently;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Asks the server for its routes, and calls each as everyone. A route that has no rule here fails the test. */
@ExtendWith(SharedServer.class)
final class TestRouteAccess {
    private static final String STREAM = "walked";

    /** Who gets past the door, when the organization is {@code acme} and the stream is outside the limited editor's. */
    @SuppressWarnings("ImmutableEnumChecker")
    private enum Access {
        ANYONE(EnumSet.allOf(Who.class)),
        SIGNED_IN(EnumSet.range(Who.OTHER_ADMIN, Who.ROOT)),
        MEMBERS(EnumSet.range(Who.INGEST_ONLY, Who.ROOT)),
        SENDERS(EnumSet.of(
                Who.INGEST_TOKEN, Who.PASSCODE, Who.INGEST_ONLY, Who.LIMITED, Who.EDITOR, Who.ADMIN, Who.ROOT)),
        READERS(EnumSet.range(Who.VIEWER, Who.ROOT)),
        EDITORS(EnumSet.range(Who.LIMITED, Who.ROOT)),
        ADMINS(EnumSet.range(Who.ADMIN, Who.ROOT)),
        ROOT(EnumSet.of(Who.ROOT)),
        NODES(EnumSet.noneOf(Who.class));

        private final Set<Who> allowed;

        Access(Set<Who> allowed) {
            this.allowed = allowed;
        }
    }

    private static final Map<String, Access> RULES = Map.ofEntries(
            Map.entry(
                    "\\w+ /(healthz|livez)|GET /metrics|\\w+ (/api/:org)?/services/collector/health.*", Access.ANYONE),
            Map.entry("GET /(page/:folder/:file)?|DELETE /auth/session", Access.ANYONE),
            Map.entry("GET /api/organizations|POST /auth/session", Access.SIGNED_IN),
            Map.entry("(GET|PUT) /api/:org/passcode", Access.MEMBERS),
            Map.entry(
                    "\\w+ /api/:org(/|/_(license|xpack|(cluster|cat)/health|(ilm/policy|(index_)?template|data_stream|ingest/pipeline)/:name))?",
                    Access.SENDERS),
            Map.entry("\\w+ /api/:org/(_search(_stream)?|:stream/_(around|values|tail))", Access.READERS),
            Map.entry("GET /api/:org/streams(/:stream/schema)?", Access.READERS),
            Map.entry("(GET|POST) /api/:org/prometheus/api/v1/(?!write).*", Access.READERS),
            Map.entry("GET /api/:org/:stream/(traces|jaeger/api)/.*", Access.READERS),
            Map.entry("(POST|DELETE) /api/:org/streams/:stream|PUT /api/:org/streams/:stream/settings", Access.EDITORS),
            Map.entry("\\w+ /api/:org/(users|service_accounts|ingestion-tokens)(/:name)?", Access.ADMINS),
            Map.entry(
                    "POST /api/organizations|PUT /api/:org/quota|PUT /node/(flush|compact)|GET /node/routes",
                    Access.ROOT),
            Map.entry("GET /api/(:org/rules|v2/:org/alerts)(/:id)?", Access.READERS),
            Map.entry(
                    "(POST|PUT|PATCH|DELETE) /api/(:org/rules|v2/:org/alerts)(/:id.*)?|GET /api/:org/alerts/.*",
                    Access.EDITORS),
            Map.entry("(POST|PUT|DELETE) /api/:org/alerts/(destinations|templates)(/:name)?", Access.ADMINS),
            Map.entry("GET /node/(fresh|publish)/.*", Access.NODES));

    private record Route(String method, String pattern) {
        Optional<OneRecord> protocol() {
            return OneRecord.forPath(pattern);
        }

        @Override
        public String toString() {
            return method + " " + pattern;
        }
    }

    private final ServerProcess server;
    private final Tenants tenants;
    private final List<Route> routes;

    TestRouteAccess(ServerProcess server) throws Exception {
        this.server = server;
        this.tenants = Tenants.on(server);
        this.routes = tenants.call(tenants.login(Who.ROOT), "GET", "/node/routes", "")
                .valueStream()
                .map(route -> new Route(
                        route.get("method").asText(),
                        // A regular expression's groups become parameters.
                        route.get("path")
                                .asText()
                                .replaceAll("\\(\\?<(\\w+)>.*?\\+\\)", ":$1")
                                .replaceAll("^\\^|\\$$", "")))
                .distinct()
                .toList();
    }

    @Test
    void testEveryRouteThatTakesNoRecords() throws Exception {
        List<Route> walked =
                routes.stream().filter(route -> route.protocol().isEmpty()).toList();
        assertThat(RULES.keySet())
                .allMatch(rule ->
                        walked.stream().anyMatch(route -> route.toString().matches(rule)));
        for (Route route : walked) {
            List<String> rules =
                    RULES.keySet().stream().filter(route.toString()::matches).toList();
            assertThat(rules).as("the rule for %s", route).hasSize(1);
        }
        callAsEveryone(walked, (route, who) -> {
            Access access = RULES.get(RULES.keySet().stream()
                    .filter(route.toString()::matches)
                    .findFirst()
                    .orElseThrow());
            int status = status(server.send(tenants.login(who).sign(request(route, "acme", "acme", "never_used"))));
            if (access.allowed.contains(who)
                    && !(who == Who.LIMITED && route.pattern().contains(":stream"))) {
                assertThat(status).as("%s as %s", route, who).isIn(200, 400, 404);
            } else {
                assertThat(status)
                        .as("%s as %s", route, who)
                        .isEqualTo(who.isKnown() || access == Access.NODES ? 403 : 401);
            }
        });
    }

    @Test
    void testEveryRouteThatTakesRecordsStoresThemOnlyWhereTheSenderMay() throws Exception {
        List<Route> walked =
                routes.stream().filter(route -> route.protocol().isPresent()).toList();
        assertThat(walked.stream().flatMap(route -> route.protocol().stream())).contains(OneRecord.values());
        Set<String> expected = ConcurrentHashMap.newKeySet();
        callAsEveryone(walked, (route, who) -> {
            OneRecord protocol = route.protocol().orElseThrow();
            boolean stranger = who == Who.OTHER_ADMIN || who == Who.OTHER_TOKEN;
            boolean goesByCredentials = !route.pattern().contains(":org") && !protocol.isGrpc();
            String org = goesByCredentials && stranger
                    ? "globex"
                    : goesByCredentials && who == Who.ROOT ? "default" : "acme";
            boolean allowed = stranger ? goesByCredentials : Access.SENDERS.allowed.contains(who);
            for (String stream : who == Who.LIMITED ? List.of(STREAM, "app_" + STREAM) : List.of(STREAM)) {
                String text = "%s on route %s".formatted(who, walked.indexOf(route));
                // Where the path names the organization, the header names the other one.
                HttpRequest.Builder request =
                        request(route, "acme", route.pattern().contains(":org") ? "globex" : "acme", stream);
                HttpResponse<String> reply =
                        server.send(protocol.attach(tenants.login(who).sign(request), route.method(), stream, text));
                if (allowed && (who != Who.LIMITED || !stream.equals(STREAM))) {
                    assertThat(status(reply))
                            .as("%s as %s: %s", route, who, reply.body())
                            .isIn(200, 204);
                    expected.add("%s.%s %s".formatted(protocol.schema(org), stream, text));
                } else if (protocol == OneRecord.BULK && status(reply) == 200) {
                    assertThat(reply.body()).as("%s as %s", route, who).contains("\"status\":403");
                } else {
                    assertThat(status(reply))
                            .as("%s as %s: %s", route, who, reply.body())
                            .isEqualTo(who.isKnown() ? 403 : 401);
                }
            }
        });
        assertThat(storedRecords()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void testEveryRouteThatTakesRecordsCountsThemAgainstTheQuota() throws Exception {
        Tenants.Login sender = tenants.addToken("rationed", "sender");
        int rate = 0;
        for (Route route :
                routes.stream().filter(route -> route.protocol().isPresent()).toList()) {
            // Another rate starts afresh.
            tenants.call(
                    tenants.login(Who.ROOT),
                    "PUT",
                    "/api/rationed/quota",
                    "{'ingest_bytes_per_second':%s}".formatted(1 + rate++ % 2));
            HttpRequest.Builder request = route.protocol()
                    .orElseThrow()
                    .attach(
                            sender.sign(request(route, "rationed", "rationed", "counted")),
                            route.method(),
                            "counted",
                            "x".repeat(100));
            assertThat(status(server.send(request))).as("%s", route).isIn(200, 204);
            HttpResponse<String> refusal = server.send(request);
            assertThat(status(refusal))
                    .as("%s", route)
                    .isEqualTo(route.pattern().matches(".*/(_hec|collector|prometheus).*") ? 503 : 429);
            assertThat(refusal.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isGreaterThan(10);
        }
        assertThat(
                        server.column(
                                "SELECT (SELECT count(*) FROM rationed.counted) + (SELECT count(*) FROM rationed_traces.counted) + (SELECT count(*) FROM rationed_metrics.counted)"))
                .containsExactly((long) rate);
    }

    private List<String> storedRecords() throws Exception {
        List<String> stored = new ArrayList<>();
        for (Object table : server.column(
                "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_name LIKE '%"
                        + STREAM + "'")) {
            server.query("TABLE " + table).stream()
                    .flatMap(List::stream)
                    .filter(value -> value instanceof String text && text.contains(" on route "))
                    .forEach(text -> stored.add(table + " " + text));
        }
        return stored;
    }

    private interface Call {
        void make(Route route, Who who) throws Exception;
    }

    /** Several routes at a time, as a wrong secret is answered slowly. */
    private void callAsEveryone(List<Route> walked, Call call) throws Exception {
        Queue<Route> left = new ConcurrentLinkedQueue<>(walked);
        Concurrently.run(16, _ -> {
            for (Route route = left.poll(); route != null; route = left.poll()) {
                for (Who who : Who.values()) {
                    call.make(route, who);
                }
            }
            return true;
        });
        tenants.assertNoSecretIn(server.log());
        System.out.printf("%s routes, as %s callers%n", walked.size(), Who.values().length);
    }

    private HttpRequest.Builder request(Route route, String pathOrg, String headerOrg, String stream) {
        String path = route.pattern()
                .replace(":org", pathOrg)
                .replace(":stream", stream)
                .replaceAll(":\\w+", "none");
        // A tail would not end, so it gets a parameter that it refuses once the caller is let in.
        return server.anonymousRequest(path + "?is_partial=perhaps&index=" + stream)
                .header("organization", headerOrg)
                .header("stream-name", stream)
                .method(route.method(), HttpRequest.BodyPublishers.noBody());
    }

    private int status(HttpResponse<String> reply) {
        tenants.assertNoSecretIn(reply.body());
        return switch (reply.headers().firstValue("grpc-status").orElse("")) {
            case "" -> reply.statusCode();
            case "16" -> 401;
            case "7" -> 403;
            case "14" -> 429;
            default -> 500;
        };
    }
}
