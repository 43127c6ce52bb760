package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.linecorp.armeria.common.HttpMethod;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Grant;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.catalog.access.Tokens;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes share the accounts and the lake's secret, and nothing refreshes their copies by the clock. */
final class TestSessions {
    private static final String KEY = "k".repeat(32);
    private static final String PASSCODE = Tokens.PASSCODE.generate();
    private static final String FIRST_HASH = Passwords.hash("first password");

    private volatile Roster.Stored accounts = withAnn(1, FIRST_HASH);
    private volatile Instant now = Instant.parse("2026-03-01T10:00:00Z");
    private final Directory directory = new Directory("root", _ -> Optional.of(accounts));

    @AutoClose
    private final HttpServer node = start(directory, "root's password", "the lake's secret");

    @AutoClose
    private final HttpServer otherNode = start("root's password", "the lake's secret");

    @AutoClose
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Roster.Stored withAnn(long version, String passwordHash) {
        Grant grant = new Grant(Role.EDITOR, StreamPatterns.of(List.of("*")));
        return new Roster.Stored(
                version,
                List.of(new Member(
                        "acme", AccountKind.USER, "änn", "", "", grant, passwordHash, Tokens.hash(PASSCODE))),
                List.of());
    }

    private HttpServer start(String rootPassword, String secret) {
        return start(new Directory("root", _ -> Optional.of(accounts)), rootPassword, secret);
    }

    private HttpServer start(Directory own, String rootPassword, String secret) {
        Authenticator authenticator = new Authenticator(own, List.of(rootPassword, Tokens.LOCAL.generate()));
        return new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                authenticator,
                () -> true,
                routes -> {
                    new Sessions(authenticator, new ClusterTokens(secret, () -> now)).register(routes);
                    routes.addBlocking(
                            HttpMethod.POST,
                            "/api/{org}",
                            Guard.needing(Right.READ),
                            (context, _) ->
                                    Replies.ok(Caller.of(context).principal().name()));
                });
    }

    private HttpResponse<String> send(HttpServer server, String method, String path, String... headers)
            throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                        .headers(headers)
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> signIn(String credentials, String origin) throws Exception {
        return send(
                node,
                "POST",
                "/auth/session",
                Sessions.KEY_HEADER,
                KEY,
                "Authorization",
                TestingServer.basic(credentials),
                "Origin",
                origin);
    }

    private String cookieOf(String credentials) throws Exception {
        return setCookie(signIn(credentials, "http://localhost")).getFirst();
    }

    private static List<String> setCookie(HttpResponse<String> reply) {
        return Splitter.on("; ")
                .splitToList(reply.headers().firstValue("Set-Cookie").orElseThrow());
    }

    private int status(HttpServer server, String cookie) throws Exception {
        return send(server, "POST", "/api/acme", Sessions.KEY_HEADER, KEY, "Cookie", "other=1; " + cookie)
                .statusCode();
    }

    @Test
    void theCookieIsHiddenFromScriptsAndOtherSites() throws Exception {
        assertThat(setCookie(signIn("ÄNN:first password", "http://localhost")))
                .contains("HTTPOnly", "SameSite=Strict", "Max-Age=43200")
                .doesNotContain("Secure");
        assertThat(setCookie(signIn("änn:first password", "https://o2.example.com")))
                .contains("Secure");
    }

    @Test
    void aSessionHasItsUsersRightsOnEveryNodeOfItsLake() throws Exception {
        String cookie = cookieOf("änn:first password");
        assertThat(send(otherNode, "POST", "/api/acme", Sessions.KEY_HEADER, KEY, "Cookie", cookie)
                        .body())
                .contains("\"änn\"");
        assertThat(send(node, "POST", "/api/globex", Sessions.KEY_HEADER, KEY, "Cookie", cookie)
                        .statusCode())
                .isEqualTo(403);
        assertThat(status(
                        node,
                        cookie.replaceFirst("=\\w+_", "=" + HexFormat.of().formatHex("root".getBytes(UTF_8)) + "_")))
                .isEqualTo(401);
        try (HttpServer stranger = start("root's password", "another lake's secret")) {
            assertThat(status(stranger, cookie)).isEqualTo(401);
        }
    }

    @Test
    void theCookieIsWorthlessWithoutItsKey() throws Exception {
        String cookie = cookieOf("änn:first password");
        assertThat(send(node, "POST", "/api/acme", "Cookie", cookie).statusCode())
                .isEqualTo(401);
        String otherKey = "o".repeat(32);
        String renamed = cookie.replace(
                Tokens.hash(KEY).substring(0, 8) + "=", Tokens.hash(otherKey).substring(0, 8) + "=");
        assertThat(send(node, "POST", "/api/acme", Sessions.KEY_HEADER, otherKey, "Cookie", renamed)
                        .statusCode())
                .isEqualTo(401);
        HttpResponse<String> preflight = send(
                node,
                "OPTIONS",
                "/api/acme",
                "Origin",
                "http://127.0.0.1:1",
                "Access-Control-Request-Method",
                "POST",
                "Access-Control-Request-Headers",
                Sessions.KEY_HEADER);
        assertThat(preflight.headers().map()).doesNotContainKey("access-control-allow-origin");
    }

    @Test
    void aSessionEndsWithItsPasswordOrItsAccount() throws Exception {
        String first = cookieOf("änn:first password");
        accounts = withAnn(2, Passwords.hash("second password"));
        String second = cookieOf("änn:second password");
        assertThat(status(otherNode, second)).isEqualTo(200);
        assertThat(status(otherNode, first)).isEqualTo(401);

        accounts = new Roster.Stored(3, List.of(), List.of());
        directory.refresh();
        assertThat(status(node, second)).isEqualTo(401);
    }

    @Test
    void rootsSessionOutlivesARestartButNotItsPassword() throws Exception {
        String cookie = cookieOf("root:root's password");
        assertThat(status(otherNode, cookie)).isEqualTo(200);
        try (HttpServer changed = start("a new password", "the lake's secret")) {
            assertThat(status(changed, cookie)).isEqualTo(401);
        }
    }

    @Test
    void aSessionExpiresAndCannotRenewItself() throws Exception {
        String cookie = cookieOf("änn:first password");
        now = now.plus(Duration.ofHours(12)).minusSeconds(1);
        assertThat(status(node, cookie)).isEqualTo(200);
        assertThat(send(node, "POST", "/auth/session", Sessions.KEY_HEADER, KEY, "Cookie", cookie)
                        .statusCode())
                .isEqualTo(401);
        now = now.plusSeconds(1);
        assertThat(status(node, cookie)).isEqualTo(401);
    }

    @Test
    void aPasscodeDoesNotBecomeItsUsersSession() throws Exception {
        HttpResponse<String> reply = signIn("änn:" + PASSCODE, "http://localhost");
        assertThat(reply.statusCode()).isEqualTo(403);
        assertThat(reply.headers().firstValue("Set-Cookie")).isEmpty();
    }

    @Test
    void onlyOtherClientsAreAskedForBasicCredentials() throws Exception {
        assertThat(signIn("änn:wrong password", "http://localhost").headers().allValues("WWW-Authenticate"))
                .containsExactly("Session realm=\"o2\"");
        assertThat(send(node, "POST", "/api/acme", "Accept", "*/*")
                        .headers()
                        .firstValue("WWW-Authenticate")
                        .orElseThrow())
                .startsWith("Basic ");
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site, cross-site, 403",
        "Sec-Fetch-Site, same-site, 403",
        "Sec-Fetch-Site, same-origin, 200",
        "Origin, http://127.0.0.1:1, 403",
        "Origin, null, 403",
        "Origin, http://127.0.0.1:PORT, 200"
    })
    void otherOriginsCannotPostWithThePasswordThatABrowserRemembers(String header, String value, int status)
            throws Exception {
        String basic = TestingServer.basic("root:root's password");
        assertThat(send(
                                node,
                                "POST",
                                "/api/acme",
                                "Authorization",
                                basic,
                                header,
                                value.replace("PORT", "" + node.port()))
                        .statusCode())
                .isEqualTo(status);
    }
}
