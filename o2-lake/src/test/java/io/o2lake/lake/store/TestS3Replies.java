package io.o2lake.lake.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What S3's documentation allows it to answer, and MinIO cannot be made to. */
final class TestS3Replies {
    private static final String KEY = "files/a";
    private static final String CONTENT = "0123456789";

    private final Queue<HttpHandler> replies = new ConcurrentLinkedQueue<>();
    private HttpServer s3;
    private ObjectStore store;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        s3 = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                replies.remove().handle(exchange);
            }
        });
        s3.start();
        store = Stores.open(
                new LakeConfig().setStoreUrl("s3://bucket"),
                Map.of(
                        "s3.endpoint",
                        "http://127.0.0.1:" + s3.getAddress().getPort(),
                        "s3.region",
                        "us-east-1",
                        "s3.path-style-access",
                        "true",
                        "s3.aws-access-key",
                        "key",
                        "s3.aws-secret-key",
                        "secret",
                        "s3.max-error-retries",
                        "2"),
                folder);
    }

    @AfterEach
    void close() {
        s3.stop(0);
        assertThat(replies).isEmpty();
    }

    private void reply(int status, String body) {
        reply(status, body, body.length());
    }

    private void reply(int status, String body, int declaredLength) {
        replies.add(exchange -> {
            exchange.sendResponseHeaders(status, declaredLength);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.getResponseBody().flush();
        });
    }

    private void refuse(int status, String code) {
        reply(status, "<Error><Code>%s</Code><Message>%1$s</Message></Error>".formatted(code));
    }

    private String read() throws IOException {
        try (ObjectStore.Reader reader = store.reader(KEY, CONTENT.length(), new ReadStats())) {
            return reader.read(0, CONTENT.length()).toStringUtf8();
        }
    }

    private static void assertNoDamage(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(IOException.class).isNotInstanceOf(UnreadableDataException.class);
    }

    @ParameterizedTest
    @CsvSource({"503, SlowDown", "500, InternalError", "400, RequestTimeout"})
    void aPassingRefusalIsRetried(int status, String code) throws IOException {
        refuse(status, code);
        reply(206, CONTENT);
        assertThat(read()).isEqualTo(CONTENT);
    }

    @Test
    void aBodyThatBreaksOffIsRetriedAndNeverDamage() throws IOException {
        reply(206, "01234", CONTENT.length());
        reply(206, CONTENT);
        assertThat(read()).isEqualTo(CONTENT);

        reply(206, "01234", CONTENT.length());
        reply(206, "01234", CONTENT.length());
        assertNoDamage(this::read);
        reply(200, "01234", CONTENT.length());
        assertNoDamage(() -> store.get(KEY));
    }

    @Test
    void anArchivedObjectIsNoDamage() {
        refuse(403, "InvalidObjectState");
        assertNoDamage(this::read);
    }

    @Test
    void aDeletionThatFailsInsideA200IsAFailure() {
        reply(200, "<DeleteResult><Error><Key>files/a</Key><Code>AccessDenied</Code></Error></DeleteResult>");
        assertThatThrownBy(() -> store.delete(List.of(KEY, "files/b"))).hasMessageContainingAll(KEY, "AccessDenied");
    }

    @Test
    void aListingGoesOnPastAnEmptyPageAndIsNeverCutShort() throws IOException {
        page("files/a", "first");
        page("files/folder/", "second");
        reply(
                200,
                "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>third</NextContinuationToken></ListBucketResult>");
        page("files/b", "");
        assertThat(store.list("files")).containsOnlyKeys("files/a", "files/b");

        page("files/a", "first");
        refuse(403, "ExpiredToken");
        assertNoDamage(() -> store.list("files"));
    }

    private void page(String key, String next) {
        reply(200, """
                <ListBucketResult><IsTruncated>%s</IsTruncated><NextContinuationToken>%s</NextContinuationToken>
                <Contents><Key>%s</Key><Size>1</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>
                </ListBucketResult>""".formatted(!next.isEmpty(), next, key));
    }
}
