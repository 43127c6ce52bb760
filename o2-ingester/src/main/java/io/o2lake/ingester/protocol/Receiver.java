package io.o2lake.ingester.protocol;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.http.ApiException;
import io.o2lake.http.BodyReceiver;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import io.o2lake.http.MemoryBudget;
import io.o2lake.http.Routes;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.Intake;
import io.o2lake.ingester.RefusalSample;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Takes any protocol's requests the same way: admission, body, quota, rows, and a note of what was refused. */
final class Receiver {
    /** Where records go that name no stream. */
    static final String DEFAULT_STREAM = "default";

    private static final String STREAM_HEADER = "stream-name";

    interface Protocol {
        /** Runs on the request's event loop, and may refuse it for its path or headers. */
        Exchange begin(ServiceRequestContext context, MemoryBudget.Account account);
    }

    private final Routes routes;
    private final Ingester ingester;

    Receiver(Routes routes, Ingester ingester) {
        this.routes = routes;
        this.ingester = ingester;
    }

    /** {@code name} is what the sample of refusals calls the protocol. */
    void add(HttpMethod method, String path, String name, Guard guard, Protocol protocol) {
        Guard noting = guard.refusingWith((context, refusal) -> {
            Caller.find(context)
                    .ifPresent(caller -> ingester.refusals()
                            .note(
                                    sender(context, caller, name),
                                    streamOfRequest(context, ""),
                                    refusal.status().code(),
                                    0,
                                    refusal.getMessage()));
            return guard.refusal().render(context, refusal);
        });
        routes.add(method, path, noting, context -> receive(context, name, protocol));
    }

    private CompletableFuture<HttpResponse> receive(ServiceRequestContext context, String name, Protocol protocol) {
        Caller caller = Caller.of(context);
        String encoding = context.request().headers().get(HttpHeaderNames.CONTENT_ENCODING, "");
        MemoryBudget.Account account = ingester.newAccount();
        Exchange exchange = protocol.begin(context, account);
        return BodyReceiver.receive(context, account)
                .thenCompose(received -> ingester.submit(intake -> {
                    Slice body = exchange.unpack(received, encoding);
                    if (!exchange.chargesItself()) {
                        caller.charge(body.length());
                    }
                    return intake.ingest(
                            sent -> stream(caller, exchange.type(), sent),
                            destinations -> exchange.read(body, destinations),
                            account);
                }))
                .whenComplete((_, _) -> account.close())
                .thenApply(result -> {
                    noteRefusals(context, caller, name, result);
                    return exchange.reply(new Outcome(caller, result));
                });
    }

    /** The first of each stream. */
    private void noteRefusals(ServiceRequestContext context, Caller caller, String protocol, Intake.Result result) {
        List<String> streams = result.refusedStreams();
        for (int index = 0; index < streams.size(); index++) {
            String stream = streams.get(index);
            if (streams.indexOf(stream) == index) {
                ingester.refusals()
                        .note(
                                sender(context, caller, protocol),
                                stream,
                                statusOfRefusal(caller, stream).code(),
                                result.refusals().count(),
                                Outcome.describe(result.refusals().described().get(index)));
            }
        }
    }

    private static RefusalSample.Sender sender(ServiceRequestContext context, Caller caller, String protocol) {
        return new RefusalSample.Sender(
                caller.organization(),
                InetAddresses.toAddrString(context.clientAddress()),
                caller.principal().name(),
                context.request().headers().get(HttpHeaderNames.USER_AGENT, ""),
                protocol);
    }

    /** The stream that a request's path or header names. */
    static String streamOfRequest(ServiceRequestContext context, String otherwise) {
        String name = requireNonNullElse(
                context.pathParam("stream"), context.request().headers().get(STREAM_HEADER, ""));
        return name.isEmpty() ? otherwise : name;
    }

    /** The stream that a caller means, if they may write to it. */
    static StreamName stream(Caller caller, String sent) {
        return stream(caller, StreamType.LOGS, sent);
    }

    private static StreamName stream(Caller caller, StreamType type, String sent) {
        StreamName stream = caller.stream(type, sent);
        if (stream.name().equals(RefusalSample.STREAM)) {
            throw new ApiException(
                    HttpStatus.FORBIDDEN, "Only the server writes to the stream " + RefusalSample.STREAM);
        }
        return stream;
    }

    /** The stream of a request that has only one. */
    static StreamName onlyStream(ServiceRequestContext context) {
        return stream(Caller.of(context), streamOfRequest(context, DEFAULT_STREAM));
    }

    /** Whether a record of a stream was refused for its sender's rights, or for what it is. */
    static HttpStatus statusOfRefusal(Caller caller, String sent) {
        try {
            stream(caller, sent);
            return HttpStatus.BAD_REQUEST;
        } catch (ApiException e) {
            return e.status();
        }
    }
}
