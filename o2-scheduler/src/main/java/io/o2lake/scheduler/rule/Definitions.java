package io.o2lake.scheduler.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.io.UncheckedIOException;

/** Definitions as the catalog keeps them. */
public final class Definitions {
    private static final JsonMapper JSON = new JsonMapper();

    private Definitions() {}

    public static ObjectNode parse(String stored) {
        try {
            return (ObjectNode) JSON.readTree(stored);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same parts always give the same id. */
    public static String id(Object... parts) {
        return Hashing.sha256()
                .hashString(JSON.valueToTree(parts).toString(), UTF_8)
                .toString()
                .substring(0, 32);
    }
}
