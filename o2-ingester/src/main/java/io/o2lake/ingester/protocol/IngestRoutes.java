package io.o2lake.ingester.protocol;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.JsonRecords;
import io.o2lake.format.record.Refusals;
import io.o2lake.http.Body;
import io.o2lake.http.BodyReceiver;
import io.o2lake.http.Caller;
import io.o2lake.http.Guard;
import io.o2lake.http.MemoryBudget;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.Intake;
import java.util.concurrent.CompletableFuture;

/** {@code _json} and {@code _multi}. */
public final class IngestRoutes {
    private final Ingester ingester;

    private IngestRoutes(Ingester ingester) {
        this.ingester = ingester;
    }

    public static void register(Routes routes, Ingester ingester) {
        IngestRoutes handlers = new IngestRoutes(ingester);
        routes.add(HttpMethod.POST, "/api/{org}/{stream}/_json", Guard.needing(Right.INGEST), handlers::ingestJson);
        routes.add(HttpMethod.POST, "/api/{org}/{stream}/_multi", Guard.needing(Right.INGEST), handlers::ingestJson);
    }

    private CompletableFuture<HttpResponse> ingestJson(ServiceRequestContext context) {
        StreamName stream = Routes.streamName(context);
        String encoding = context.request().headers().get(HttpHeaderNames.CONTENT_ENCODING, "");
        MemoryBudget.Account account = ingester.newAccount();
        return BodyReceiver.receive(context, account)
                .thenCompose(received -> ingester.submit(intake -> {
                    Body body = received.decode(encoding);
                    Caller.of(context).charge(body.length());
                    return intake.ingest(
                            stream, builder -> JsonRecords.read(body.bytes(), body.length(), builder), account);
                }))
                .whenComplete((_, _) -> account.close())
                .thenApply(result -> reply(stream, result));
    }

    private static HttpResponse reply(StreamName stream, Intake.Result result) {
        Refusals refusals = result.refusals();
        boolean allBad = result.storedCount() == 0 && refusals.count() > 0;
        HttpStatus status = allBad ? HttpStatus.BAD_REQUEST : HttpStatus.OK;
        ObjectNode body = Replies.body(status);
        if (allBad) {
            body.put("message", "No record was stored: " + refusals.described().getFirst());
        }
        ObjectNode counts = body.putArray("status")
                .addObject()
                .put("name", stream.name())
                .put("successful", result.storedCount())
                .put("failed", refusals.count());
        if (refusals.count() > 0) {
            ArrayNode described = counts.put(
                            "error", refusals.described().getFirst().toString())
                    .putArray("refused");
            refusals.described()
                    .forEach(refusal -> described
                            .addObject()
                            .put("record", refusal.record())
                            .put("line", refusal.line())
                            .put("reason", refusal.reason()));
        }
        return Replies.json(status, body);
    }
}
