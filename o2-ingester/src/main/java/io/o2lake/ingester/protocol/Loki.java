package io.o2lake.ingester.protocol;

import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import io.airlift.slice.Slice;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.LokiRecords;
import io.o2lake.http.ApiException;
import io.o2lake.http.Body;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import java.util.Locale;

/** Loki's push API. */
record Loki(MessageForm form, String defaultStream) implements Exchange {
    static void register(Receiver receiver) {
        receiver.add(
                HttpMethod.POST,
                "/api/{org}/loki/api/v1/push",
                "loki",
                Guard.needing(Right.INGEST).refusingWith((_, refusal) -> refuse(refusal)),
                (context, _) ->
                        new Loki(MessageForm.of(context), Receiver.streamOfRequest(context, Receiver.DEFAULT_STREAM)));
    }

    /** Protobuf always comes in snappy, whether or not the header says so. */
    @Override
    public Slice unpack(Body received, String contentEncoding) {
        Body body = received.decode(contentEncoding);
        boolean stillPacked = form == MessageForm.PROTOBUF
                && !contentEncoding.toLowerCase(Locale.ROOT).contains("snappy");
        return (stillPacked ? body.decode("snappy") : body).slice();
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        LokiRecords.read(form.open(body), defaultStream, destinations);
    }

    /** 204 says that all was stored. Senders take a 200 as final too, and it can tell what was not. */
    @Override
    public HttpResponse reply(Outcome outcome) {
        if (outcome.isWhole()) {
            return HttpResponse.of(HttpStatus.NO_CONTENT);
        }
        return outcome.failure()
                .map(Loki::refuse)
                .orElseGet(() -> Replies.json(HttpStatus.OK, outcome.addTo(Replies.body(HttpStatus.OK))));
    }

    private static HttpResponse refuse(ApiException refusal) {
        return HttpResponse.of(
                ResponseHeaders.builder(refusal.status())
                        .contentType(MediaType.PLAIN_TEXT_UTF_8)
                        .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                        .build(),
                HttpData.ofUtf8(refusal.getMessage()));
    }
}
