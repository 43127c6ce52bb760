package io.o2lake.catalog;

import io.airlift.json.JsonCodecFactory;

/** The JSON that the catalog and file footers hold. */
public final class Json {
    private static final JsonCodecFactory COMPACT = new JsonCodecFactory();

    private Json() {}

    public static JsonCodecFactory compact() {
        return COMPACT;
    }
}
