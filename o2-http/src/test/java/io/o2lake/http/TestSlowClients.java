package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.logging.RequestLog;
import io.airlift.units.DataSize;
import io.o2lake.testing.Eventually;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class TestSlowClients {
    private static final DataSize MEMORY = DataSize.valueOf("4MB");
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void aSlowSenderHoldsOnlyWhatItHasSent() throws Exception {
        byte[] body = new byte[3 << 20];
        new Random(1).nextBytes(body);
        try (TestingServer server = new TestingServer(MEMORY);
                Socket slow = server.startPost("Connection: close\r\nContent-Length: " + body.length)) {
            slow.getOutputStream().write(body, 0, 100);
            server.awaitUsedMemory(used -> used == 100);
            server.assertReceived(server.post("/digest", body), body);

            slow.getOutputStream().write(body, 100, body.length - 100);
            assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8))
                    .contains(Hashing.crc32c().hashBytes(body).toString());
            server.awaitUsedMemory(used -> used == 0);
        }
    }

    @Test
    void aBodyThatNeverEndsIsRefusedAndFreed() throws Exception {
        try (TestingServer server = new TestingServer(MEMORY, SHORT.multipliedBy(2));
                Socket slow = server.startPost("Content-Length: 1000")) {
            slow.getOutputStream().write(new byte[100]);
            assertThat(new String(slow.getInputStream().readNBytes(12), UTF_8)).isEqualTo("HTTP/1.1 503");
            server.awaitUsedMemory(used -> used == 0);
        }
    }

    @Test
    void aReplyThatIsNeverReadIsGivenUpOverHttp1() throws Exception {
        try (TestingServer server = signedIn();
                Socket deaf = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            deaf.getOutputStream()
                    .write("GET /large HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\n\r\n"
                            .formatted(TestingServer.AUTHORIZATION)
                            .getBytes(UTF_8));
            RequestLog reply = assertGivenUp(server);
            assertThat(requireNonNull(reply.channel()).closeFuture().await(LONG.toMillis()))
                    .isTrue();
        }
    }

    @Test
    void aReplyThatIsNeverReadIsGivenUpOverHttp2() throws Exception {
        try (TestingServer server = signedIn()) {
            HttpResponse unread = WebClient.builder("h2c://127.0.0.1:" + server.port())
                    .responseTimeoutMillis(0)
                    .maxResponseLength(0)
                    .setHeader("authorization", TestingServer.AUTHORIZATION)
                    .build()
                    .get("/large");
            assertGivenUp(server);
            unread.abort();
        }
    }

    /** The first sign-in hashes the password, which could use up a short patience. */
    private static TestingServer signedIn() throws Exception {
        TestingServer server = new TestingServer(MEMORY, SHORT);
        Eventually.succeeds(() -> server.assertReceived(server.post("/digest", new byte[1]), new byte[1]));
        return server;
    }

    private static RequestLog assertGivenUp(TestingServer server) throws Exception {
        RequestLog reply =
                server.largeReplies.poll(LONG.toSeconds(), TimeUnit.SECONDS).get(LONG.toSeconds(), TimeUnit.SECONDS);
        assertThat(reply.responseCause()).isNotNull();
        return reply;
    }
}
