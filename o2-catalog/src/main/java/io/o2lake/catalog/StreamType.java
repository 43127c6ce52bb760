package io.o2lake.catalog;

import com.google.common.base.Enums;
import java.util.Locale;

/** What a stream holds. An organization has one SQL schema for each type. */
public enum StreamType {
    LOGS(""),
    TRACES("_traces"),
    METRICS("_metrics");

    private final String schemaSuffix;

    StreamType(String schemaSuffix) {
        this.schemaSuffix = schemaSuffix;
    }

    /** Reads {@link #toString()} in any case. */
    public static StreamType parse(String text) {
        return Enums.getIfPresent(StreamType.class, text.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new IllegalArgumentException("A stream's type is logs, traces or metrics"));
    }

    public static StreamType ofSchema(String schema) {
        return schema.endsWith(TRACES.schemaSuffix) ? TRACES : schema.endsWith(METRICS.schemaSuffix) ? METRICS : LOGS;
    }

    public static String organizationOf(String schema) {
        return schema.substring(
                0, schema.length() - ofSchema(schema).schemaSuffix.length());
    }

    public String schemaOf(String org) {
        return org + schemaSuffix;
    }

    /** As in object keys, the catalog and the API. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
