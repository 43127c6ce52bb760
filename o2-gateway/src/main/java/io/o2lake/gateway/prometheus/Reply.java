package io.o2lake.gateway.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.common.stream.StreamMessage;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.http.ApiException;
import io.o2lake.promql.QueryException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * An answer that is ready to be written.
 *
 * @param size about how many values it has
 */
record Reply(Data data, long size, List<String> warnings, List<String> infos) {
    static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private static final int MAX_NOTES = 10;
    /** A larger reply is sent as it is written, and no faster than it is read. */
    private static final int MAX_UNSTREAMED_SIZE = 20_000;

    private static final int CHUNK_BYTES = 128 << 10;

    interface Data {
        void write(JsonGenerator json) throws IOException;
    }

    interface Element<T> {
        void write(JsonGenerator json, T element) throws IOException;
    }

    Reply(Data data, long size) {
        this(data, size, List.of(), List.of());
    }

    /** The first {@code limit} elements, as an array. */
    static <T> Reply ofList(Collection<T> all, int limit, Element<T> element) {
        Data data = json -> {
            json.writeStartArray();
            for (T one : Iterables.limit(all, limit)) {
                element.write(json, one);
            }
            json.writeEndArray();
        };
        return new Reply(data, Math.min(all.size(), limit)).truncatedIf(all.size() > limit);
    }

    Reply truncatedIf(boolean isTruncated) {
        return isTruncated ? warning(List.of("results truncated due to limit")) : this;
    }

    /** These come first, so that they are never among those left out. */
    Reply warning(List<String> more) {
        return new Reply(
                data, size, Stream.concat(more.stream(), warnings.stream()).toList(), infos);
    }

    HttpResponse toResponse(ServiceRequestContext context) throws IOException {
        if (size <= MAX_UNSTREAMED_SIZE) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            write(bytes);
            return HttpResponse.of(headers(HttpStatus.OK), HttpData.wrap(bytes.toByteArray()));
        }
        Consumer<OutputStream> writer = body -> {
            try {
                OutputStream chunks = new BufferedOutputStream(body, CHUNK_BYTES);
                write(chunks);
                chunks.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return HttpResponse.of(
                headers(HttpStatus.OK), StreamMessage.fromOutputStream(writer, context.blockingTaskExecutor()));
    }

    private void write(OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("status", "success");
            json.writeFieldName("data");
            data.write(json);
            writeNotes(json, "warning", warnings);
            writeNotes(json, "info", infos);
            json.writeEndObject();
        }
    }

    private static void writeNotes(JsonGenerator json, String kind, List<String> notes) throws IOException {
        if (!notes.isEmpty()) {
            json.writeArrayFieldStart(kind + "s");
            for (String note : Iterables.limit(notes, MAX_NOTES)) {
                json.writeString(note);
            }
            if (notes.size() > MAX_NOTES) {
                json.writeString((notes.size() - MAX_NOTES) + " more " + kind + " annotations omitted");
            }
            json.writeEndArray();
        }
    }

    static HttpResponse refusal(ApiException refusal) {
        String type = refusal.status().isClientError()
                ? "bad_data"
                : refusal.retryAfterSeconds() > 0 ? "unavailable" : "internal";
        return error(refusal.status(), type, refusal.getMessage());
    }

    static HttpResponse failure(QueryException failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure.kind()) {
            case INVALID -> refusal(PromqlParameters.invalid("query", message));
            case EXECUTION, TOO_MANY_SAMPLES -> error(HttpStatus.UNPROCESSABLE_ENTITY, "execution", message);
            case TIMEOUT -> error(HttpStatus.SERVICE_UNAVAILABLE, "timeout", message);
            case CANCELLED -> error(HttpStatus.CLIENT_CLOSED_REQUEST, "canceled", message);
        };
    }

    private static HttpResponse error(HttpStatus status, String type, String message) {
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("status", "error")
                .put("errorType", type)
                .put("error", message);
        return HttpResponse.of(headers(status), HttpData.ofUtf8(body.toString()));
    }

    private static ResponseHeaders headers(HttpStatus status) {
        return ResponseHeaders.builder(status)
                .contentType(MediaType.JSON)
                .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                .build();
    }
}
