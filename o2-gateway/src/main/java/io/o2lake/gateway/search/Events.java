package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpResponseWriter;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** A reply of server-sent events, which its writer sends no faster than the client takes them. */
final class Events {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    interface Source {
        void sendTo(Events events) throws IOException;
    }

    private final HttpResponseWriter response = HttpResponse.streaming();

    private Events() {}

    /** Returns at once. A failure becomes the event {@code error}. */
    static HttpResponse reply(ServiceRequestContext context, Source source) {
        context.clearRequestTimeout();
        Events events = new Events();
        events.response.write(ResponseHeaders.builder(HttpStatus.OK)
                .contentType(MediaType.EVENT_STREAM)
                .add(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                // Otherwise nginx holds the events back.
                .add("x-accel-buffering", "no")
                .build());
        Thread.ofVirtual().name("events").start(() -> events.run(source));
        return events.response;
    }

    private void run(Source source) {
        String end = "[[DONE]]";
        try {
            source.sendTo(this);
        } catch (IOException | RuntimeException e) {
            SearchError error = SearchError.of(e);
            end = error.isCancellation() ? "[[CANCELLED]]" : end;
            offer(event("error", error.toJson()));
        } finally {
            offer("data: " + end + "\n\n");
            response.close();
        }
    }

    private boolean offer(String text) {
        return response.tryWrite(HttpData.ofUtf8(text));
    }

    /** JSON has no line break, so no value can end the event. */
    private static String event(String name, JsonNode data) {
        return "event: " + name + "\ndata: " + data + "\n\n";
    }

    /** @throws UncheckedIOException if the client has left, or has stopped reading */
    void send(String name, JsonNode data) {
        try {
            if (!offer(event(name, data))) {
                throw new UncheckedIOException(new IOException("The client has left"));
            }
            Uninterruptibles.getUninterruptibly(response.whenConsumed(), PATIENCE);
        } catch (ExecutionException | TimeoutException e) {
            response.abort();
            throw new UncheckedIOException(new IOException("The client has stopped reading", e));
        }
    }
}
