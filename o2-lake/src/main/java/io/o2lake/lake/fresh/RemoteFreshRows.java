package io.o2lake.lake.fresh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.catalog.Watermark;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Asks each ingester over HTTP, at the address that the catalog has for its WAL. Safe for many threads. */
public final class RemoteFreshRows implements FreshRows {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(20);

    private static final Duration PUBLICATION_TIMEOUT = Duration.ofMinutes(5);

    private final ClusterTokens tokens;
    private final Supplier<HttpClient> client;

    /** For ingesters without TLS. */
    public RemoteFreshRows(ClusterTokens tokens) {
        this(tokens, _ -> false);
    }

    /** {@code isPinned} tells by its fingerprint whether a certificate is an ingester's. */
    public RemoteFreshRows(ClusterTokens tokens, Predicate<String> isPinned) {
        this.tokens = tokens;
        this.client = Suppliers.memoize(() -> HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(PinnedCertificates.trusting(isPinned))
                .connectTimeout(CONNECT_TIMEOUT)
                .build());
    }

    @Override
    public Reply read(Watermark after, int schemaVersion) throws IOException {
        String path = "%s/%s/%s/%s/%s"
                .formatted(
                        FreshRowsWire.PATH, after.walId(), after.streamId(), after.publishedThrough(), schemaVersion);
        return FreshRowsWire.decode(ask(after.ingester(), path, REPLY_TIMEOUT), "its reply");
    }

    @Override
    public void publish(Watermark of) throws IOException {
        ask(of.ingester(), FreshRowsWire.PUBLISH_PATH + "/" + of.walId(), PUBLICATION_TIMEOUT);
    }

    private byte[] ask(String ingester, String path, Duration timeout) throws IOException {
        CompletableFuture<HttpResponse<byte[]>> call = client.get()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(ingester + path))
                                .header("Authorization", "Bearer " + tokens.issue(path))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());
        try {
            // The request's own timeout would not cover the body.
            HttpResponse<byte[]> response = call.get(timeout.toSeconds(), TimeUnit.SECONDS);
            if (response.statusCode() != 200) {
                throw new IOException("it answers " + new String(response.body(), UTF_8));
            }
            return response.body();
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            throw new IOException("no answer in %s s".formatted(timeout.toSeconds()), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the query was stopped");
        } finally {
            call.cancel(true);
        }
    }
}
