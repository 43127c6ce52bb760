package io.o2lake.ingester.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.netty.util.AttributeKey;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.CloudRecords;
import io.o2lake.format.record.Destinations;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Credentials;
import io.o2lake.http.Guard;
import io.o2lake.http.MemoryBudget;
import io.o2lake.http.Replies;
import java.util.List;

/** Amazon Data Firehose's delivery to an HTTP endpoint. It retries whatever gets neither 200 nor 413. */
final class Firehose implements Exchange {
    private static final AttributeKey<String> REQUEST_ID = AttributeKey.valueOf(Firehose.class, "requestId");

    private final ServiceRequestContext context;
    private final StreamName stream;
    private final Payloads payloads;

    private Firehose(ServiceRequestContext context, MemoryBudget.Account account) {
        this.context = context;
        this.stream = Receiver.onlyStream(context);
        this.payloads = new Payloads(Caller.of(context), account);
    }

    static void register(Receiver receiver) {
        Guard guard = Guard.needing(Right.INGEST)
                .alsoAccepting(Credentials.FIREHOSE_ACCESS_KEY)
                .refusingWith(Firehose::refuse);
        for (String prefix : List.of("/aws", "/api/aws", "/api")) {
            receiver.add(
                    HttpMethod.POST, prefix + "/{org}/{stream}/_kinesis_firehose", "firehose", guard, Firehose::new);
        }
    }

    @Override
    public boolean chargesItself() {
        return true;
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        payloads.read(
                body,
                gunzip -> CloudRecords.readFirehose(
                        body, stream.name(), gunzip, destinations, id -> context.setAttr(REQUEST_ID, id)));
    }

    @Override
    public HttpResponse reply(Outcome outcome) {
        return outcome.failure()
                .map(refusal -> refuse(context, refusal))
                .orElseGet(() -> Replies.json(
                        HttpStatus.OK,
                        outcome.isWhole() ? body(context) : body(context).put("errorMessage", outcome.summary())));
    }

    private static HttpResponse refuse(ServiceRequestContext context, ApiException refusal) {
        return Replies.json(refusal.status(), body(context).put("errorMessage", refusal.getMessage()));
    }

    /** A header repeats the id, for a request whose body is not read. */
    private static ObjectNode body(ServiceRequestContext context) {
        String id = requireNonNullElse(
                context.attr(REQUEST_ID), context.request().headers().get("x-amz-firehose-request-id", ""));
        return JsonNodeFactory.instance.objectNode().put("requestId", id).put("timestamp", System.currentTimeMillis());
    }
}
