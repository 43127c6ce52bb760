package io.o2lake.ingester;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.rpc.Code;
import com.linecorp.armeria.client.BlockingWebClient;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.RequestHeadersBuilder;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Directory;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.protocol.IngestRoutes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An ingester's routes on loopback, with accounts, and a client that speaks HTTP/2 to them. */
abstract class ProtocolFixture extends IngesterFixture {
    static final String ROOT_BASE64 = Base64.getEncoder().encodeToString("root:password".getBytes(UTF_8));
    static final String ROOT = "Basic " + ROOT_BASE64;

    Directory directory;
    private HttpServer server;
    private BlockingWebClient client;

    @BeforeEach
    void listen() {
        directory = new Directory("root", lake.lake().catalog().accounts());
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator(directory, List.of("password")),
                () -> true,
                routes -> IngestRoutes.register(routes, lake.ingester()));
        client = WebClient.builder("h2c://127.0.0.1:" + server.port())
                .responseTimeoutMillis(60_000)
                .writeTimeoutMillis(60_000)
                .build()
                .blocking();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    AggregatedHttpResponse call(RequestHeadersBuilder headers, byte[] body) {
        return client.execute(headers.build(), body);
    }

    AggregatedHttpResponse call(HttpMethod method, String path, String body) {
        return call(RequestHeaders.builder(method, path).add("authorization", ROOT), Wire.json(body));
    }

    AggregatedHttpResponse send(Wire wire, long... times) {
        return call(wire.headers(ROOT), wire.body(times));
    }

    /** The HTTP status, or for gRPC its own. */
    static String status(AggregatedHttpResponse response) {
        String grpc = response.headers().get("grpc-status", response.trailers().get("grpc-status", ""));
        return grpc.isEmpty()
                ? response.status().codeAsText()
                : Code.forNumber(Integer.parseInt(grpc)).name();
    }

    /** Whatever text the reply has. */
    static String told(AggregatedHttpResponse response) {
        return response.contentUtf8() + response.headers().get("grpc-message", "");
    }

    static JsonNode json(AggregatedHttpResponse response) throws IOException {
        return new ObjectMapper().readTree(response.contentUtf8());
    }

    List<String> streams() {
        return lake.lake().catalog().streams().names("default").stream()
                .map(StreamName::name)
                .filter(name -> !name.equals(RefusalSample.STREAM))
                .toList();
    }
}
