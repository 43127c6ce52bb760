package io.o2lake.cli.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;

/**
 * What the shop has to send.
 *
 * @param spans each as OTLP's {@code ResourceSpans}
 */
record Telemetry(ArrayNode appLogs, ArrayNode accessLogs, ArrayNode spans, ArrayNode samples) {
    static Telemetry empty() {
        JsonNodeFactory json = JsonNodeFactory.instance;
        return new Telemetry(json.arrayNode(), json.arrayNode(), json.arrayNode(), json.arrayNode());
    }
}
