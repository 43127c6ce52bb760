package io.o2lake.connector.function;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.airlift.slice.Slice;
import java.util.List;
import java.util.Optional;

/** JSON that a column holds as text. Numbers keep every digit. */
final class JsonText {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonText() {}

    /** Text that is no JSON is a missing node: a column may hold anything, and one row must not fail a query. */
    static JsonNode parse(Slice text) {
        try {
            return JSON.readTree(text.toStringUtf8());
        } catch (JsonProcessingException | NumberFormatException _) {
            return MissingNode.getInstance();
        }
    }

    static Optional<List<JsonNode>> elements(Slice text) {
        return Optional.of(parse(text))
                .filter(JsonNode::isArray)
                .map(array -> array.valueStream().toList());
    }

    /** A string without its quotes, and anything else as JSON. */
    static String plain(JsonNode value) {
        return value.isTextual() ? value.asText() : value.toString();
    }

    static Slice array(List<JsonNode> elements) {
        return utf8Slice(JSON.createArrayNode().addAll(elements).toString());
    }
}
