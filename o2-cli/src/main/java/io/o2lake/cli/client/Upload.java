package io.o2lake.cli.client;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.o2lake.catalog.StreamName;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.Printable;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;

/** Sends bodies one after another, so that rows keep their order, while the caller reads the next. */
final class Upload {
    private static final Duration MAX_RETRY_TIME = Duration.ofMinutes(2);
    private static final Duration RETRY_DELAY = Duration.ofMillis(500);
    private static final int MAX_SHOWN_REFUSALS = 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client;
    private final ExecutorService sender = Executors.newSingleThreadExecutor(daemonThreadsNamed("upload"));
    private final HttpRequest.Builder request;
    private final StreamName stream;
    private final PrintStream messages;
    private final long startNanos = System.nanoTime();
    private Future<?> sending = CompletableFuture.completedFuture(null);
    private long storedCount;
    private long refusedCount;
    private long sentBytes;
    private int shownRefusals;
    private long progressAtNanos = startNanos;

    Upload(LocalServer server, StreamName stream, PrintStream messages) {
        this.client = server.newHttpClient();
        this.stream = stream;
        this.messages = messages;
        this.request = server.request("/api/%s/%s/_multi".formatted(stream.org(), stream.name()));
    }

    /** Throws if the piece before this one failed. */
    void send(String source, LogInput.Piece piece) throws InterruptedException {
        await();
        sending = sender.submit(() -> {
            record(source, piece, post(source, piece));
            return true;
        });
    }

    void await() throws InterruptedException {
        try {
            sending.get();
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
    }

    private JsonNode post(String source, LogInput.Piece piece) throws InterruptedException {
        String where = "line %s of %s".formatted(piece.linesBefore() + 1, source);
        long deadline = System.nanoTime() + MAX_RETRY_TIME.toNanos();
        try {
            while (true) {
                HttpResponse<byte[]> response = client.send(
                        request.POST(HttpRequest.BodyPublishers.ofByteArray(piece.body()))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());
                JsonNode reply = JSON.readTree(response.body());
                if (reply.has("status")) {
                    return reply.path("status").path(0);
                }
                if ((response.statusCode() != 503 && response.statusCode() != 429)
                        || System.nanoTime() - deadline > 0) {
                    throw new CommandException("Nothing was stored from %s on: %s"
                            .formatted(where, reply.path("message").asText()));
                }
                Thread.sleep(RETRY_DELAY);
            }
        } catch (ConnectException | SSLHandshakeException _) {
            throw new CommandException("Nothing was stored from %s on: the server cannot be reached".formatted(where));
        } catch (IOException e) {
            // Sending it again could store it twice.
            throw new CommandException(
                    "The connection was lost (%s): the request that starts at %s may or may not be stored, and nothing after it was sent"
                            .formatted(e.getMessage(), where));
        }
    }

    private void record(String source, LogInput.Piece piece, JsonNode status) {
        storedCount += status.path("successful").asLong();
        refusedCount += status.path("failed").asLong();
        sentBytes += piece.body().length;
        for (JsonNode refusal : status.path("refused")) {
            if (shownRefusals++ < MAX_SHOWN_REFUSALS) {
                messages.printf(
                        "Refused a record at line %s of %s: %s%n",
                        piece.linesBefore() + refusal.path("line").asLong(),
                        source,
                        Printable.of(refusal.path("reason").asText()));
            }
        }
        if (System.nanoTime() - progressAtNanos >= TimeUnit.SECONDS.toNanos(2)) {
            progressAtNanos = System.nanoTime();
            messages.printf(Locale.ROOT, "%s records, %.0f MB ...%n", storedCount, sentBytes / 1e6);
        }
    }

    /** Waits for the last piece, and sums up. */
    String finish() {
        sender.close();
        client.close();
        return String.format(
                Locale.ROOT,
                "Stored %s records in %s and refused %s, in %.1f s",
                storedCount,
                stream,
                refusedCount,
                (System.nanoTime() - startNanos) / 1e9);
    }

    long refusedCount() {
        return refusedCount;
    }
}
