package io.o2lake.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.common.ResponseHeadersBuilder;

/** JSON replies in OpenObserve's form: {@code {"code":400,"message":"…"}}. */
public final class Replies {
    private Replies() {}

    public static ObjectNode body(HttpStatus status) {
        return JsonNodeFactory.instance.objectNode().put("code", status.code());
    }

    public static HttpResponse json(HttpStatus status, JsonNode body) {
        return aggregated(status, body).toHttpResponse();
    }

    public static HttpResponse ok(String message) {
        return message(HttpStatus.OK, message).toHttpResponse();
    }

    public static AggregatedHttpResponse message(HttpStatus status, String message) {
        return aggregated(status, body(status).put("message", message));
    }

    private static AggregatedHttpResponse aggregated(HttpStatus status, JsonNode body) {
        ResponseHeadersBuilder headers = ResponseHeaders.builder(status)
                .contentType(MediaType.JSON)
                .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff");
        if (status.equals(HttpStatus.SERVICE_UNAVAILABLE)) {
            headers.add(HttpHeaderNames.RETRY_AFTER, "1");
        }
        return AggregatedHttpResponse.of(headers.build(), HttpData.ofUtf8(body.toString()));
    }
}
