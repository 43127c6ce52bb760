package io.o2lake.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.rpc.Code;
import com.google.rpc.RetryInfo;
import com.google.rpc.Status;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpHeaders;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.common.ResponseHeadersBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Set;

/**
 * Unary gRPC on an ordinary route. A gRPC library would collect and decompress a message outside the memory budget, and
 * check the caller in a way of its own.
 */
public final class Grpc {
    private static final MediaType TYPE = MediaType.parse("application/grpc");
    private static final Set<String> CALL_TYPES = Set.of("application/grpc", "application/grpc+proto");
    private static final int PREFIX_BYTES = 5;
    private static final Escaper MESSAGE_ESCAPER = new PercentEscaper(" !\"#$&'()*+,-./:;<=>?@[\\]^_`{|}~", false);
    // Clients limit the headers that they take to 8 kB, and the message is there twice.
    private static final int MAX_MESSAGE_LENGTH = 400;

    private Grpc() {}

    private static boolean isCall(RequestHeaders headers) {
        return CALL_TYPES.contains(headers.get(HttpHeaderNames.CONTENT_TYPE, ""));
    }

    /** Refuses a request that is no gRPC call in protobuf. */
    public static void checkCall(RequestHeaders headers) {
        if (!isCall(headers)) {
            throw new ApiException(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "This path takes gRPC: send Content-Type application/grpc");
        }
    }

    /** The one message of a call, decompressed. It may take long. */
    public static Slice message(RequestHeaders headers, Body body) {
        Slice frame = body.slice();
        if (frame.length() < PREFIX_BYTES
                || frame.getUnsignedByte(0) > 1
                || Integer.reverseBytes(frame.getInt(1)) != frame.length() - PREFIX_BYTES) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "The call does not hold exactly one whole gRPC message");
        }
        Slice message = frame.slice(PREFIX_BYTES, frame.length() - PREFIX_BYTES);
        if (frame.getByte(0) == 0) {
            return message;
        }
        Body expanded = body.newExpansion().expandOrRefuse(headers.get("grpc-encoding", "identity"), message);
        body.discard();
        return expanded.slice();
    }

    public static HttpResponse reply(Message message) {
        byte[] bytes = message.toByteArray();
        byte[] frame = ByteBuffer.allocate(PREFIX_BYTES + bytes.length)
                .put((byte) 0)
                .putInt(bytes.length)
                .put(bytes)
                .array();
        return HttpResponse.of(headers().build(), HttpData.wrap(frame), HttpHeaders.of("grpc-status", "0"));
    }

    /** gRPC refuses with HTTP's 200, which any other client would take for success. */
    public static HttpResponse refuse(ServiceRequestContext context, ApiException refusal) {
        if (!isCall(context.request().headers())) {
            return Replies.message(refusal.status(), refusal.getMessage()).toHttpResponse();
        }
        Status status = status(refusal);
        return HttpResponse.of(headers()
                .setInt("grpc-status", status.getCode())
                .set("grpc-message", MESSAGE_ESCAPER.escape(status.getMessage()))
                .set(
                        "grpc-status-details-bin",
                        Base64.getEncoder().withoutPadding().encodeToString(status.toByteArray()))
                .endOfStream(true)
                .build());
    }

    private static ResponseHeadersBuilder headers() {
        return ResponseHeaders.builder(HttpStatus.OK)
                .contentType(TYPE)
                .add("grpc-accept-encoding", "gzip,deflate,zstd");
    }

    /** A refusal as gRPC tells it, and OTLP also over HTTP. Only one that is worth a retry has {@code RetryInfo}. */
    public static Status status(ApiException refusal) {
        Code code = switch (refusal.status().code()) {
            case 400 -> Code.INVALID_ARGUMENT;
            case 401 -> Code.UNAUTHENTICATED;
            case 403 -> Code.PERMISSION_DENIED;
            case 404 -> Code.NOT_FOUND;
            case 413 -> Code.RESOURCE_EXHAUSTED;
            case 415 -> Code.UNIMPLEMENTED;
            case 429, 503 -> Code.UNAVAILABLE;
            default -> Code.INTERNAL;
        };
        // Through UTF-8 and back, as the cut may have split a surrogate pair.
        byte[] message =
                Ascii.truncate(refusal.getMessage(), MAX_MESSAGE_LENGTH, "...").getBytes(UTF_8);
        Status.Builder status = Status.newBuilder().setCode(code.getNumber()).setMessage(new String(message, UTF_8));
        if (refusal.retryAfterSeconds() > 0) {
            status.addDetails(Any.pack(RetryInfo.newBuilder()
                    .setRetryDelay(com.google.protobuf.Duration.newBuilder().setSeconds(refusal.retryAfterSeconds()))
                    .build()));
        }
        return status.build();
    }
}
