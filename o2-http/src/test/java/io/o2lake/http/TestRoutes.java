package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.units.DataSize;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.LimitExceededException;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestRoutes {
    private static final byte[] BODY = "hello".getBytes(UTF_8);

    @AutoClose
    private static final TestingServer SERVER = new TestingServer(DataSize.valueOf("1MB"));

    @Test
    void healthNeedsNoUserAndFollowsReadiness() throws Exception {
        SERVER.ready = false;
        assertThat(SERVER.send(SERVER.request("/healthz")).statusCode()).isEqualTo(503);
        SERVER.ready = true;
        HttpResponse<String> response = SERVER.send(SERVER.request("/healthz"));
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo("{\"status\":\"ok\"}");
    }

    @Test
    void signsInWhateverTheCaseOfSchemeAndUser() throws Exception {
        SERVER.assertReceived(
                SERVER.post("/digest", BODY)
                        .setHeader(
                                "Authorization",
                                TestingServer.basic("ROOT@example.com:pä:ss").replace("Basic", "basic")),
                BODY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "root@example.com:wrong",
                "root@example.com:PÄ:SS",
                "root@example.com:",
                "root@example.com",
                "other:pä:ss",
                ":"
            })
    void refusesWrongCredentials(String credentials) throws Exception {
        assertUnauthorized(SERVER.post("/digest", BODY).setHeader("Authorization", TestingServer.basic(credentials)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Basic", "Basic !!!", "Bearer abc"})
    void refusesMalformedAuthorization(String header) throws Exception {
        assertUnauthorized(SERVER.post("/digest", BODY).setHeader("Authorization", header));
    }

    @Test
    void refusesLargeBodyWithoutUser() throws Exception {
        assertUnauthorized(SERVER.request("/digest").POST(HttpRequest.BodyPublishers.ofByteArray(new byte[8 << 20])));
    }

    private static void assertUnauthorized(HttpRequest.Builder request) throws Exception {
        assertThat(SERVER.assertReply(request, 401, "uth").headers().firstValue("WWW-Authenticate"))
                .get()
                .asString()
                .startsWith("Basic ");
    }

    @Test
    void speaksHttp2() throws Exception {
        assertThat(SERVER.send(SERVER.request("/healthz").version(HttpClient.Version.HTTP_2))
                        .version())
                .isEqualTo(HttpClient.Version.HTTP_2);
        SERVER.assertReceived(SERVER.post("/digest", BODY).version(HttpClient.Version.HTTP_2), BODY);
    }

    @Test
    void unknownPathAndMethodGetJson() throws Exception {
        SERVER.assertReply(SERVER.request("/nowhere"), 404, "Not Found");
        SERVER.assertReply(SERVER.request("/digest"), 405, "Method Not Allowed");
    }

    @Test
    void failuresGetTheirStatus() throws Exception {
        SERVER.assertReply(failingWith(ApiException.unavailable("disk \"a\" is full")), 503, "disk \"a\" is full");
        SERVER.assertReply(failingWith(new LimitExceededException("too many streams")), 400, "too many streams");
        SERVER.assertReply(failingWith(new CatalogException("no database", new IOException())), 503, "no database");
    }

    @Test
    void internalErrorTellsNoDetails() throws Exception {
        assertThat(SERVER.assertReply(failingWith(new IllegalStateException("private")), 500, "Internal error")
                        .body())
                .doesNotContain("private");
    }

    @Test
    void unknownOutcomeClosesTheConnectionWithoutAStatus() {
        assertThatThrownBy(() -> SERVER.send(failingWith(new UnknownOutcomeException(new IOException("fsync")))))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(HttpTimeoutException.class);
    }

    private static HttpRequest.Builder failingWith(RuntimeException failure) {
        SERVER.failure = failure;
        return SERVER.post("/fail", BODY);
    }
}
