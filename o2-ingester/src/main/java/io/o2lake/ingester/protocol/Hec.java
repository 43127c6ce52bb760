package io.o2lake.ingester.protocol;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.QueryParams;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.Slice;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.HecRecords;
import io.o2lake.http.ApiException;
import io.o2lake.http.Credentials;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Splunk's HTTP Event Collector. */
final class Hec implements Exchange {
    private static final String DEFAULT_INDEX = "_hec";
    private static final String OWN_PATH = "/api/{org}/_hec";
    private static final Guard GUARD = Guard.needing(Right.INGEST)
            .alsoAccepting(Credentials.SPLUNK)
            .withOrganizationFrom(Guard.Organization.PATH, Guard.Organization.CREDENTIALS)
            .refusingWith(Hec::refuse);

    /** Splunk's own codes and texts. */
    private enum Code {
        SUCCESS(0, "Success"),
        INVALID_AUTHORIZATION(3, "Invalid authorization"),
        NO_DATA(5, "No data"),
        INVALID_DATA(6, "Invalid data format"),
        INCORRECT_INDEX(7, "Incorrect index"),
        INTERNAL_ERROR(8, "Internal server error"),
        BUSY(9, "Server is busy"),
        HEALTHY(17, "HEC is healthy");

        private final int number;
        private final String text;

        Code(int number, String text) {
            this.number = number;
            this.text = text;
        }
    }

    private final ServiceRequestContext context;
    private final boolean raw;
    private final String index;
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private Hec(ServiceRequestContext context, boolean raw) {
        this.context = context;
        this.raw = raw;
        QueryParams query = context.queryParams();
        this.index = query.get("index", "").isEmpty()
                ? Receiver.streamOfRequest(context, DEFAULT_INDEX)
                : query.get("index", "");
        HecRecords.METADATA.stream().filter(query::contains).forEach(name -> metadata.put(name, query.get(name, "")));
    }

    static void register(Receiver receiver, Routes routes) {
        receiver.add(HttpMethod.POST, OWN_PATH, "hec", GUARD, (context, _) -> new Hec(context, false));
        for (String base : List.of("/services/collector", "/api/{org}/services/collector")) {
            for (String path : List.of("", "/event", "/event/1.0", "/raw", "/raw/1.0")) {
                receiver.add(
                        HttpMethod.POST,
                        base + path,
                        "hec",
                        GUARD,
                        (context, _) -> new Hec(context, path.startsWith("/raw")));
            }
            for (String path : List.of("/health", "/health/1.0")) {
                routes.addOpen(
                        HttpMethod.GET,
                        base + path,
                        context -> CompletableFuture.completedFuture(
                                Replies.json(HttpStatus.OK, body(context, HttpStatus.OK, Code.HEALTHY))));
            }
        }
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        if (raw) {
            HecRecords.readRaw(body, index, metadata, destinations);
        } else {
            HecRecords.readEvents(body, index, metadata, destinations);
        }
    }

    @Override
    public HttpResponse reply(Outcome outcome) {
        if (outcome.isWhole()) {
            boolean empty = outcome.result().storedCount() == 0;
            HttpStatus status = empty ? HttpStatus.BAD_REQUEST : HttpStatus.OK;
            return Replies.json(status, body(context, status, empty ? Code.NO_DATA : Code.SUCCESS));
        }
        // With a 400 for a request that was stored in part, a sender would drop it or send it again.
        HttpStatus status = outcome.failure().map(ApiException::status).orElse(HttpStatus.OK);
        ObjectNode body = body(context, status, codeOf(status))
                .put(
                        "invalid-event-number",
                        outcome.result().refusals().described().getFirst().record() - 1);
        return Replies.json(status, outcome.addTo(body));
    }

    private static HttpResponse refuse(ServiceRequestContext context, ApiException refusal) {
        HttpStatus status = refusal.statusWithout429();
        return Replies.json(status, body(context, status, codeOf(status)).put("message", refusal.getMessage()));
    }

    private static Code codeOf(HttpStatus refusal) {
        return switch (refusal.code()) {
            case 401 -> Code.INVALID_AUTHORIZATION;
            case 403 -> Code.INCORRECT_INDEX;
            case 500 -> Code.INTERNAL_ERROR;
            case 503 -> Code.BUSY;
            default -> Code.INVALID_DATA;
        };
    }

    /** On OpenObserve's own path the code is HTTP's. */
    private static ObjectNode body(ServiceRequestContext context, HttpStatus status, Code code) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("text", code.text)
                .put("code", context.path().endsWith("/_hec") ? status.code() : code.number);
    }
}
