package io.o2lake.scheduler.deliver;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.scheduler.run.Instance;
import java.time.Instant;
import java.util.Locale;

/** The rows of the stream of history. */
public final class History {
    private static final JsonMapper JSON = new JsonMapper();

    private History() {}

    public static ObjectNode entry(Instant time, String ruleId, String ruleName, String event) {
        return JSON.createObjectNode()
                .put(OwnColumns.TIMESTAMP, time.toString())
                .put("rule_id", ruleId)
                .put("rule", ruleName)
                .put("event", event);
    }

    public static String change(String ruleId, String ruleName, Instance instance) {
        Instance.Finding finding = instance.finding();
        boolean active = instance.phase() != Instance.Phase.OK;
        return entry(instance.since(), ruleId, ruleName, instance.state())
                .put("reason", finding.reason().name().toLowerCase(Locale.ROOT))
                // As one text, or each label would become a column.
                .put("labels", JSON.valueToTree(finding.labels()).toString())
                .put("value", active ? Doubles.tryParse(finding.value()) : null)
                .put(
                        "message",
                        active
                                ? finding.annotations()
                                        .getOrDefault(
                                                "error", finding.annotations().get("summary"))
                                : null)
                .toString();
    }
}
