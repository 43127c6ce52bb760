package io.o2lake.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Tokens;
import io.o2lake.gateway.streams.StreamRoutes;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.protocol.IngestRoutes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON is written with single quotes here. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestAccessRoutes {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ROOT = "root:word";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private TestingLake lake;
    private HttpServer server;

    @BeforeAll
    void open(@TempDir Path folder) throws IOException {
        lake = new TestingLake(folder);
        Catalog catalog = lake.lake().catalog();
        // Nothing refreshes it by the clock, so each change is shown to hold as soon as it is answered.
        Directory directory = new Directory("root", catalog.accounts());
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator(directory, List.of("word")),
                () -> true,
                routes -> {
                    OrganizationRoutes.register(routes, catalog, directory);
                    IngestRoutes.register(routes, lake.ingester());
                    StreamRoutes.register(routes, lake.lake());

                    AccountRoutes.register(routes, catalog, directory);
                });
    }

    @AfterAll
    void close() {
        client.shutdownNow();
        server.close();
        lake.close();
    }

    private JsonNode call(String credentials, String methodAndPath, String body, int status) throws Exception {
        List<String> parts = Splitter.on(' ').splitToList(methodAndPath);
        HttpResponse<String> reply = client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/api" + parts.getLast()))
                        .header(
                                "Authorization",
                                "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)))
                        .method(parts.getFirst(), HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode())
                .as("%s %s gave %s", methodAndPath, body, reply.body())
                .isEqualTo(status);
        return JSON.readTree(reply.body());
    }

    private static JsonNode json(String text) throws IOException {
        return JSON.readTree(text.replace('\'', '"'));
    }

    @Test
    void aUserIsAddedChangedAndRemoved() throws Exception {
        call(ROOT, "POST /one/streams/app", "", 200);
        call(ROOT, "POST /one/streams/payroll", "", 200);
        call(
                ROOT,
                "POST /one/users",
                "\uFEFF{'email':'Ann@example.com','password':'pä:ssword','first_name':'Ann','role':'Viewer','streams':['app*'],'is_external':false}",
                200);
        String ann = "ann@example.com:pä:ssword";
        assertThat(call(ROOT, "GET /one/users", "", 200))
                .isEqualTo(
                        json(
                                "{'data':[{'email':'ann@example.com','role':'viewer','streams':['app*'],'first_name':'Ann','last_name':''}]}"));
        JsonNode listed = call(ann, "GET /one/streams", "", 200);
        assertThat(listed.findValuesAsText("name")).containsExactly("app");
        assertThat(listed.get("total").asInt()).isOne();
        assertThat(call(ann, "GET /organizations", "", 200).findValuesAsText("identifier"))
                .containsExactly("one");

        call(ann, "POST /one/app/_json", "{'n':1}", 403);
        call(ROOT, "PUT /one/users/ann@example.com", "{'role':'editor'}", 200);
        call(ann, "POST /one/app/_json", "{'n':1}", 200);
        call(ann, "POST /one/payroll/_json", "{'n':1}", 403);

        call(ROOT, "DELETE /one/users/ANN%40example.com", "", 200);
        call(ann, "GET /organizations", "", 401);
        call(ROOT, "DELETE /one/users/ann@example.com", "", 404);
    }

    @Test
    void aUserChangesTheirOwnPasswordAndPasscodeButNotTheirRights() throws Exception {
        call(ROOT, "POST /two/users", "{'email':'bob','password':'password 1','role':'editor','streams':'app'}", 200);
        String bob = "bob:password 1";
        call(bob, "PUT /two/users/bob", "{'role':'admin','streams':['*']}", 403);
        call(bob, "PUT /two/users/bob", "{'streams':['*']}", 403);
        call(bob, "PUT /two/users/bob", "{'old_password':'password 0','new_password':'password 2'}", 400);

        assertThat(call(bob, "GET /two/passcode", "", 200).at("/data/is_set").asBoolean())
                .isFalse();
        String first = "bob:"
                + call(bob, "PUT /two/passcode", "", 200).at("/data/passcode").asText();
        assertThat(call(bob, "GET /two/passcode", "", 200).get("data"))
                .isEqualTo(json("{'user':'bob','passcode':null,'is_set':true}"));
        call(first, "POST /two/app/_json", "{'n':1}", 200);
        call(first, "POST /two/payroll/_json", "{'n':1}", 403);
        call(first, "PUT /two/users/bob", "{'password':'password 2'}", 403);
        String second = "bob:"
                + call(bob, "PUT /two/passcode", "", 200).at("/data/passcode").asText();
        call(first, "POST /two/app/_json", "{'n':1}", 401);

        call(
                bob,
                "PUT /two/users/bob",
                "{'email':'bob','role':'editor','change_password':true,'old_password':'password 1','new_password':'password 2'}",
                200);
        call(bob, "GET /two/streams", "", 401);
        call("bob:password 2", "GET /two/streams", "", 200);
        call(second, "POST /two/app/_json", "{'n':1}", 200);
        call(ROOT, "PUT /two/users/bob", "{'role':'viewer'}", 200);
        call(second, "POST /two/app/_json", "{'n':1}", 403);
    }

    @ParameterizedTest
    @CsvSource({"service_accounts,email,o2sa_,200", "ingestion-tokens,name,o2oi_,403"})
    void aTokenIsShownOnce(String collection, String field, String prefix, int readStatus) throws Exception {
        String path = " /three/" + collection;
        String first = call(ROOT, "POST" + path, "{'%s':'robot'}".formatted(field), 200)
                .get("token")
                .asText();
        assertThat(first).startsWith(prefix);
        call("robot:" + first, "POST /three/app/_json", "{'n':1}", 200);
        call("robot:" + first, "GET /three/streams", "", readStatus);
        assertThat(call(ROOT, "GET" + path, "", 200).toString())
                .contains("robot")
                .doesNotContain(first, Tokens.hash(first));
        assertThat(call(ROOT, "PUT" + path + "/robot", "{'streams':['app']}", 200)
                        .has("token"))
                .isFalse();
        call(ROOT, "POST" + path, "{'%s':'robot'}".formatted(field), 409);

        String second = call(ROOT, "PUT" + path + "/robot?rotateToken=true", "", 200)
                .get("token")
                .asText();
        call("robot:" + first, "POST /three/app/_json", "{'n':1}", 401);
        call("robot:" + second, "POST /three/app/_json", "{'n':1}", 200);
        call("robot:" + second, "POST /three/other/_json", "{'n':1}", 403);
        call(ROOT, "DELETE" + path + "/robot", "", 200);
        call("robot:" + second, "POST /three/app/_json", "{'n':1}", 401);
    }

    @Test
    void aQuotaRefusesWholeRequestsUntilItIsLifted() throws Exception {
        assertThat(call(ROOT, "POST /organizations", "{'name':'Four & Co'}", 200)
                        .get("identifier")
                        .asText())
                .isEqualTo("four_co");
        call(ROOT, "PUT /four_co/quota", "{'ingest_bytes_per_second':1}", 200);
        assertThat(call(ROOT, "GET /organizations", "", 200).get("data"))
                .contains(json("{'identifier':'four_co','name':'Four & Co','ingest_bytes_per_second':1}"));
        call(ROOT, "POST /four_co/app/_json", "{'n':1}" + " ".repeat(1000), 200);
        assertThat(call(ROOT, "POST /four_co/later/_json", "{'n':1}", 429)
                        .get("message")
                        .asText())
                .contains("four_co is over its ingest quota");
        call(ROOT, "GET /four_co/streams/later/schema", "", 404);

        call(ROOT, "PUT /four_co/quota", "{'ingest_bytes_per_second':0}", 200);
        call(ROOT, "POST /four_co/later/_json", "{'n':1}", 200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POST /bad/users            | {'email':'a','role':'admin','password':hunter2hunter2}      | 400 | not valid JSON: see line 1
            POST /bad/users            | ['hunter2']                                                 | 400 | must be a JSON object
            POST /bad/users            | {'email':'a','role':'admin','password':'hunter2'}           | 400 | 8 to 256 characters
            POST /bad/users            | {'email':'a','role':'admin','password':['hunter2']}         | 400 | password must be text
            POST /bad/users            | {'email':'a','role':'admin'}                                | 400 | needs a password
            POST /bad/users            | {'email':'a','password':'hunter2hunter2'}                   | 400 | needs a role
            POST /bad/users            | {'email':'a','role':'root'}                                 | 400 | A role is one of
            POST /bad/users            | {'email':'a:hunter2','role':'admin'}                        | 400 | A name starts with
            POST /bad/users            | {'email':'Root','role':'admin','password':'hunter2hunter2'} | 409 | taken
            POST /bad/users            | {'role':'admin'}                                            | 400 | needs the field email
            POST /bad/users            | {'email':'a','role':'admin','streams':['app']}              | 400 | An admin cannot be limited
            POST /bad/service_accounts | {'email':'a','stream':'app'}                                | 400 | a field that is not one of
            POST /bad/service_accounts | {'email':'a','streams':[]}                                  | 400 | * is every stream
            POST /bad/service_accounts | {'email':'a','first_name':'\\u0000'}                        | 400 | no control character
            POST /bad/ingestion-tokens | {'name':'../a'}                                             | 400 | A name starts with
            POST /b.d/ingestion-tokens | {'name':'a'}                                                | 400 | Bad organization
            GET /b.d/users             | ""                                                          | 400 | Bad organization
            PUT /bad/service_accounts/a?rotateToken=yes | ""                                         | 400 | true or false
            PUT /bad/users/a           | {'email':'b'}                                               | 400 | cannot be changed
            PUT /bad/passcode          | ""                                                          | 400 | make an ingest token
            POST /organizations        | {'name':'Default'}                                          | 409 | exists already
            POST /organizations        | {'name':'x_metrics'}                                        | 400 | cannot name an organization
            POST /organizations        | {'name':'組織'}                                              | 400 | needs an identifier
            POST /organizations        | {}                                                          | 400 | needs the field name
            PUT /bad/quota             | {'ingest_bytes_per_second':1}                               | 404 | no organization bad
            PUT /default/quota         | {'ingest_bytes_per_second':-1}                              | 400 | cannot be negative
            PUT /default/quota         | {'ingest_bytes_per_second':0.5}                             | 400 | whole number
            """)
    void aBadRequestNamesItsCauseButNoPasswordAndChangesNothing(String request, String body, int status, String cause)
            throws Exception {
        assertThat(call(ROOT, request, body, status).get("message").asText())
                .contains(cause)
                .doesNotContain("hunter2");
        assertThat(lake.lake().catalog().streams().organizations()).doesNotContain("bad");
    }
}
