package io.o2lake.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Grant;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.Organization;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.catalog.access.Tokens;
import io.o2lake.testing.Concurrently;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestGuards {
    private static final String TOKEN = Tokens.INGEST.generate();
    private static final String LIMITED = Tokens.INGEST.generate();
    private static final String OVER_QUOTA = Tokens.INGEST.generate();
    private static final String PASSWORD = "pä>>?ss";
    private static final String ROOT = base64(("root:" + PASSWORD).getBytes(UTF_8));

    @AutoClose
    private static final HttpServer SERVER = start();

    @AutoClose
    private static final HttpClient CLIENT = newClient();

    private static HttpServer start() {
        Roster.Stored stored = new Roster.Stored(
                1,
                List.of(
                        token("acme", "all", "*", TOKEN),
                        token("acme", "limited", "app*", LIMITED),
                        token("small", "all", "*", OVER_QUOTA)),
                List.of(new Organization("small", "small", 100)));
        return new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator(new Directory("root", _ -> Optional.of(stored)), List.of(PASSWORD)),
                () -> true,
                routes -> {
                    Guard plain = Guard.needing(Right.INGEST);
                    Guard everywhere = plain.withOrganizationFrom(Guard.Organization.values())
                            .refusingWith((_, refusal) -> com.linecorp.armeria.common.HttpResponse.of(
                                    refusal.status(), MediaType.PLAIN_TEXT_UTF_8, "own form"));
                    for (Credentials place : Credentials.values()) {
                        everywhere = everywhere.alsoAccepting(place);
                    }
                    routes.addBlocking(HttpMethod.POST, "/plain/{org}/{stream}", plain, TestGuards::answer);
                    routes.addBlocking(HttpMethod.POST, "/any/{org}", everywhere, TestGuards::answer);
                    routes.addBlocking(HttpMethod.POST, "/any", everywhere, TestGuards::answer);
                });
    }

    private static com.linecorp.armeria.common.HttpResponse answer(ServiceRequestContext context, byte[] body) {
        Caller caller = Caller.of(context);
        caller.charge(body.length);
        return com.linecorp.armeria.common.HttpResponse.of(
                caller.stream(context.queryParams().get("index", "app")).toString());
    }

    private static Member token(String org, String name, String streams, String token) {
        return new Member(
                org,
                AccountKind.INGEST_TOKEN,
                org + "/" + name,
                "",
                "",
                new Grant(Role.INGEST_ONLY, StreamPatterns.of(List.of(streams))),
                Tokens.hash(token),
                "");
    }

    private static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static HttpResponse<String> send(HttpClient client, int port, String path, int bodyBytes, String... headers)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[bodyBytes]));
        return client.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static String post(String path, String... headers) throws Exception {
        HttpResponse<String> response = send(CLIENT, SERVER.port(), path, 0, headers);
        return response.statusCode() + " " + response.body();
    }

    @ParameterizedTest
    @CsvSource({
        "Authorization,'Bearer ',true",
        "Authorization,'splunk ',false",
        "Authorization,'ApiKey ',false",
        "X-Amz-Firehose-Access-Key,'',false"
    })
    void aHeaderCountsOnlyWhereTheRouteTakesIt(String header, String scheme, boolean everywhere) throws Exception {
        for (String secret : List.of(TOKEN, ROOT, base64(("anyone:" + TOKEN).getBytes(UTF_8)))) {
            assertThat(post("/any/acme", header, scheme + secret)).isEqualTo("200 acme.app");
            assertThat(post("/plain/acme/app", header, scheme + secret)).startsWith(everywhere ? "200" : "401");
        }
    }

    @Test
    void aKeyInTheQueryMayBeEscapedOrNot() throws Exception {
        assertThat(ROOT).contains("+");
        for (String key : List.of(TOKEN, ROOT, URLEncoder.encode(ROOT, UTF_8))) {
            assertThat(post("/any/acme?API-Key=" + key)).isEqualTo("200 acme.app");
            assertThat(post("/plain/acme/app?API-Key=" + key)).startsWith("401");
        }
    }

    @Test
    void aPasswordMayComeInLatin1() throws Exception {
        assertThat(post("/any", "Authorization", "Basic " + base64(("root:" + PASSWORD).getBytes(ISO_8859_1))))
                .isEqualTo("200 default.app");
    }

    @Test
    void theOrganizationThatIsCheckedIsTheOneThatTheHandlerGets() throws Exception {
        String bearer = "Bearer " + TOKEN;
        assertThat(post("/any", "Authorization", bearer)).isEqualTo("200 acme.app");
        assertThat(post("/any", "Authorization", bearer, "organization", "ACME"))
                .isEqualTo("200 acme.app");
        assertThat(post("/any", "Authorization", bearer, "organization", "globex"))
                .isEqualTo("403 own form");
        assertThat(post("/any/globex", "Authorization", bearer, "organization", "acme"))
                .isEqualTo("403 own form");
        assertThat(post("/any/acme", "Authorization", bearer, "organization", "globex"))
                .isEqualTo("200 acme.app");
        assertThat(post("/any/acme?index=/globex/logs/app", "Authorization", bearer))
                .isEqualTo("200 acme._globex_logs_app");
    }

    @Test
    void aStreamIsCheckedByTheNameThatItGets() throws Exception {
        String bearer = "Bearer " + LIMITED;
        assertThat(post("/any?index=App-2", "Authorization", bearer)).isEqualTo("200 acme.app_2");
        assertThat(post("/any?index=payroll", "Authorization", bearer)).isEqualTo("403 own form");
        assertThat(post("/plain/acme/payroll", "Authorization", bearer))
                .contains("403", "acme/limited may not send records to the stream acme.payroll");
    }

    @Test
    void pastItsQuotaAnOrganizationIsToldHowLongToWait() throws Exception {
        assertThat(send(CLIENT, SERVER.port(), "/any", 100_000, "Authorization", "Bearer " + OVER_QUOTA)
                        .statusCode())
                .isEqualTo(200);
        for (int bytes : new int[] {1, 8 << 20}) {
            HttpResponse<String> refusal =
                    send(CLIENT, SERVER.port(), "/any", bytes, "Authorization", "Bearer " + OVER_QUOTA);
            assertThat(refusal.statusCode() + " " + refusal.body()).isEqualTo("429 own form");
            assertThat(refusal.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(800L, 995L);
        }
        assertThat(post("/any", "Authorization", "Bearer " + TOKEN)).startsWith("200");
    }

    @Test
    void guessingIsSlowedWhileAShipperAndTokensGoOn() throws Exception {
        try (HttpServer server = start();
                HttpClient shipper = newClient();
                HttpClient stranger = newClient()) {
            assertThat(send(shipper, server.port(), "/any", 0, "Authorization", "Basic " + ROOT)
                            .statusCode())
                    .isEqualTo(200);
            List<HttpResponse<String>> guesses = Concurrently.run(
                    20,
                    index -> send(
                            stranger,
                            server.port(),
                            "/any",
                            0,
                            "Authorization",
                            TestingServer.basic("root:guess" + index)));
            assertThat(guesses).filteredOn(reply -> reply.statusCode() == 401).hasSize(10);
            assertThat(guesses)
                    .filteredOn(reply -> reply.statusCode() == 429)
                    .hasSize(10)
                    .allMatch(reply -> reply.headers().firstValue("Retry-After").isPresent());
            assertThat(send(shipper, server.port(), "/any", 0, "Authorization", "Basic " + ROOT)
                            .statusCode())
                    .isEqualTo(200);
            assertThat(send(stranger, server.port(), "/any", 0, "Authorization", "Bearer " + TOKEN)
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void alteredCredentialsAreRefusedAndNeverQuoted() throws Exception {
        Random random = new Random(11);
        List<String> altered = Stream.generate(() -> {
                    StringBuilder text =
                            new StringBuilder(random.nextBoolean() ? TOKEN : base64((":" + TOKEN).getBytes(UTF_8)));
                    int place = random.nextInt(text.length() - 2);
                    return (random.nextBoolean()
                                    ? text.delete(place, text.length())
                                    : text.insert(place, (char) random.nextInt('!', 127)))
                            .toString();
                })
                .limit(60)
                .toList();
        assertThat(Concurrently.run(
                        altered.size(),
                        index -> post("/plain/acme/app", "Authorization", "Basic " + altered.get(index))))
                .allSatisfy(reply -> assertThat(reply).matches("4(01|29) .*").doesNotContain(TOKEN.substring(5, 15)));
    }
}
