package io.o2lake.ingester.protocol;

import com.google.common.collect.Iterables;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.common.ResponseHeadersBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.RemoteWriteSamples;
import io.o2lake.http.ApiException;
import io.o2lake.http.Body;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import java.util.List;
import java.util.Optional;

/** Prometheus's remote write, 1.0 and 2.0. */
final class RemoteWrite implements Exchange {
    private static final String VERSION_1 = "prometheus.WriteRequest";
    private static final String VERSION_2 = "io.prometheus.write.v2.Request";
    private static final String WRITTEN = "x-prometheus-remote-write-%s-written";

    private final boolean version2;
    private RemoteWriteSamples.Written written = RemoteWriteSamples.Written.NONE;

    private RemoteWrite(ServiceRequestContext context) {
        MediaType type = context.request().contentType();
        String message = type == null
                ? VERSION_1
                : Iterables.getFirst(type.parameters().getOrDefault("proto", List.of()), VERSION_1);
        if ((type != null && !MessageForm.find(context).equals(Optional.of(MessageForm.PROTOBUF)))
                || !List.of(VERSION_1, VERSION_2).contains(message)) {
            throw new ApiException(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "The Content-Type must be application/x-protobuf, with proto=%s or proto=%s"
                            .formatted(VERSION_1, VERSION_2));
        }
        version2 = message.equals(VERSION_2);
    }

    static void register(Receiver receiver) {
        receiver.add(
                HttpMethod.POST,
                "/api/{org}/prometheus/api/v1/write",
                "remote-write",
                // Prometheus retries a 429 only with retry_on_http_429, which is off by default.
                Guard.needing(Right.INGEST)
                        .refusingWith((_, refusal) -> Replies.message(refusal.statusWithout429(), refusal.getMessage())
                                .toHttpResponse()),
                (context, _) -> new RemoteWrite(context));
    }

    @Override
    public StreamType type() {
        return StreamType.METRICS;
    }

    /** Snappy is the rule, so some senders do not say it. */
    @Override
    public Slice unpack(Body received, String contentEncoding) {
        return received.decode(contentEncoding.isBlank() ? "snappy" : contentEncoding)
                .slice();
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        written = RemoteWriteSamples.read(body, version2, destinations);
    }

    /** The protocol allows no success unless all was stored. Senders log a 400, and do not send it again. */
    @Override
    public HttpResponse reply(Outcome outcome) {
        Optional<ApiException> failure = outcome.failure();
        ResponseHeadersBuilder headers = ResponseHeaders.builder(
                        outcome.isWhole()
                                ? HttpStatus.OK
                                : failure.map(ApiException::status).orElse(HttpStatus.BAD_REQUEST))
                .addInt(WRITTEN.formatted("samples"), written.samples())
                .addInt(WRITTEN.formatted("histograms"), written.histograms())
                .addInt(WRITTEN.formatted("exemplars"), written.exemplars());
        if (outcome.isWhole()) {
            return HttpResponse.of(headers.build());
        }
        return HttpResponse.of(
                headers.contentType(MediaType.PLAIN_TEXT_UTF_8)
                        .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                        .build(),
                HttpData.ofUtf8(failure.map(ApiException::getMessage).orElseGet(outcome::summary)));
    }
}
