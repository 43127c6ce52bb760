package io.o2lake.scheduler.run;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One group or series of an alert that is active, or was until lately.
 *
 * @param since when it entered its phase
 * @param announced whether a notice has said that it fires this time
 * @param notifiedAt the last such notice, of this time or an earlier one
 */
public record Instance(
        Finding finding,
        Phase phase,
        Instant since,
        Instant lastActive,
        boolean announced,
        Optional<Instant> notifiedAt) {
    public enum Phase {
        OK,
        PENDING,
        FIRING
    }

    public enum Reason {
        THRESHOLD,
        NO_DATA,
        ERROR
    }

    /** What a query showed to be wrong. */
    public record Finding(Reason reason, Map<String, String> labels, Map<String, String> annotations, String value) {
        static Finding ofError(Map<String, String> labels, String message) {
            return new Finding(Reason.ERROR, labels, Map.of("error", message), "");
        }

        Object identity() {
            return reason == Reason.ERROR ? reason : List.of(reason, labels);
        }
    }

    /** One of {@code ok}, {@code pending}, {@code firing}, {@code no_data} and {@code error}. */
    public String state() {
        boolean byReason = finding.reason() == Reason.ERROR
                ? phase != Phase.OK
                : phase == Phase.FIRING && finding.reason() == Reason.NO_DATA;
        return (byReason ? finding.reason() : phase).toString().toLowerCase(Locale.ROOT);
    }

    /** As the API and webhooks show it. */
    public ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("since", since.toString())
                .put("value", finding.value());
        finding.labels().forEach(json.putObject("labels")::put);
        finding.annotations().forEach(json.putObject("annotations")::put);
        return json;
    }

    Instance entering(Phase next, Instant time) {
        return new Instance(finding, next, time, lastActive, false, notifiedAt);
    }

    Instance seen(Finding found, Instant time) {
        return new Instance(found, phase, since, time, announced, notifiedAt);
    }

    Instance announcedAt(Instant time) {
        return new Instance(finding, phase, since, lastActive, true, Optional.of(time));
    }
}
