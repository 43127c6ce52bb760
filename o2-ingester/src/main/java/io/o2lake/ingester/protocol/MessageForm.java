package io.o2lake.ingester.protocol;

import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.o2lake.format.record.MessageReader;
import io.o2lake.http.ApiException;
import java.util.Locale;
import java.util.Optional;

/** The two forms in which Loki and OTLP take their messages. */
enum MessageForm {
    JSON,
    PROTOBUF;

    static Optional<MessageForm> find(ServiceRequestContext context) {
        String header = context.request().headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        int parameters = header.indexOf(';');
        return switch ((parameters < 0 ? header : header.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT)) {
            case "application/json" -> Optional.of(JSON);
            case "application/x-protobuf", "application/protobuf" -> Optional.of(PROTOBUF);
            default -> Optional.empty();
        };
    }

    static MessageForm of(ServiceRequestContext context) {
        return find(context)
                .orElseThrow(() -> new ApiException(
                        HttpStatus.BAD_REQUEST, "The Content-Type must be application/json or application/x-protobuf"));
    }

    MessageReader open(Slice body) {
        return this == JSON ? MessageReader.ofJson(body) : MessageReader.ofProtobuf(body);
    }
}
