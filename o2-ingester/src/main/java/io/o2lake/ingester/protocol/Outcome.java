package io.o2lake.ingester.protocol;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.Refusals;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Replies;
import io.o2lake.ingester.Intake;
import java.util.Optional;
import java.util.function.Consumer;

/** What became of a request's records, in the words that all protocols use. */
record Outcome(Caller caller, Intake.Result result) {
    int refusedCount() {
        return result.refusals().count();
    }

    boolean isWhole() {
        return refusedCount() == 0;
    }

    /** The refusal of a request that had only bad records. */
    Optional<ApiException> failure() {
        return isWhole() || result.storedCount() > 0
                ? Optional.empty()
                : Optional.of(new ApiException(
                        Receiver.statusOfRefusal(caller, result.refusedStreams().getFirst()),
                        "No record was stored: " + firstRefusal()));
    }

    /** For a request that is not whole. */
    String summary() {
        return "%s of %s records were stored. The first that was not is %s"
                .formatted(result.storedCount(), result.storedCount() + refusedCount(), firstRefusal());
    }

    String firstRefusal() {
        return describe(result.refusals().described().getFirst());
    }

    static String describe(Refusals.Refusal refusal) {
        return refusal.line() == Destinations.NO_LINE
                ? "record %s: %s".formatted(refusal.record(), refusal.reason())
                : refusal.toString();
    }

    /** Adds the counts and, if there are any, the first refusals. */
    ObjectNode addTo(ObjectNode reply) {
        reply.put("successful", result.storedCount()).put("failed", refusedCount());
        if (!isWhole()) {
            ArrayNode described = reply.put("error", firstRefusal()).putArray("refused");
            for (Refusals.Refusal refusal : result.refusals().described()) {
                ObjectNode entry = described.addObject().put("record", refusal.record());
                if (refusal.line() != Destinations.NO_LINE) {
                    entry.put("line", refusal.line());
                }
                entry.put("reason", refusal.reason());
            }
        }
        return reply;
    }

    /** The reply of {@code _json}. */
    HttpResponse toJsonReply(StreamName stream) {
        return toJsonReply(entries -> addTo(entries.addObject().put("name", stream.name())));
    }

    /** The same for several streams. */
    HttpResponse toJsonReply(Consumer<ArrayNode> entries) {
        Optional<ApiException> failure = failure();
        HttpStatus status = failure.map(ApiException::status).orElse(HttpStatus.OK);
        ObjectNode body = Replies.body(status);
        failure.ifPresent(refusal -> body.put("message", refusal.getMessage()));
        entries.accept(body.putArray("status"));
        return Replies.json(status, body);
    }
}
