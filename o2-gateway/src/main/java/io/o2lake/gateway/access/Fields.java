package io.o2lake.gateway.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import io.o2lake.gateway.Calls;
import java.util.List;
import java.util.Optional;

/** A request's JSON object. No error repeats a value, as it may be a password. */
record Fields(JsonNode object) {
    /** A misspelled field is refused: were it {@code streams}, ignoring it would grant every stream. */
    static Fields read(byte[] body, List<String> known, List<String> ignored) {
        JsonNode object = Calls.parsePrivate(body);
        checkArgument(object.isObject() || object.isMissingNode(), "The body must be a JSON object");
        object.fieldNames()
                .forEachRemaining(name -> checkArgument(
                        known.contains(name) || ignored.contains(name),
                        "The body has a field that is not one of %s",
                        known));
        return new Fields(object);
    }

    Optional<String> text(String name) {
        JsonNode value = object.path(name);
        checkArgument(value.isTextual() || !object.hasNonNull(name), "%s must be text", name);
        return Optional.ofNullable(value.textValue());
    }

    String required(String name) {
        return text(name).orElseThrow(() -> new IllegalArgumentException("The body needs the field " + name));
    }

    Optional<List<String>> texts(String name) {
        JsonNode value = object.path(name);
        if (!object.hasNonNull(name)) {
            return Optional.empty();
        }
        checkArgument(
                value.isTextual() || (value.isArray() && value.valueStream().allMatch(JsonNode::isTextual)),
                "%s must be a list of texts",
                name);
        return Optional.of(
                value.isTextual()
                        ? List.of(value.textValue())
                        : value.valueStream().map(JsonNode::textValue).toList());
    }

    long number(String name) {
        JsonNode value = object.path(name);
        checkArgument(value.isIntegralNumber() && value.canConvertToLong(), "%s must be a whole number", name);
        return value.longValue();
    }
}
