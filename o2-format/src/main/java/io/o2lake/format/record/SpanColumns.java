package io.o2lake.format.record;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import java.util.List;
import java.util.Map;

/** The columns that every stream of traces has, and that no attribute may take. */
public final class SpanColumns {
    public static final String TRACE_ID = "trace_id";
    public static final String SPAN_ID = "span_id";
    public static final String PARENT_SPAN_ID = "reference_parent_span_id";
    public static final String PARENT_TRACE_ID = "reference_parent_trace_id";
    public static final String REFERENCE_TYPE = "reference_ref_type";
    public static final String SERVICE = "service_name";
    public static final String OPERATION = "operation_name";
    /** OTLP's number, as text. */
    public static final String KIND = "span_kind";

    public static final String STATUS = "span_status";
    public static final String STATUS_CODE = "status_code";
    public static final String STATUS_MESSAGE = "status_message";
    public static final String START_NANOS = "start_time";
    public static final String END_NANOS = "end_time";
    public static final String DURATION_MICROS = "duration";
    public static final String ARRIVAL_MICROS = "_o2_ingest_ts";
    public static final String FLAGS = "flags";
    public static final String TRACE_STATE = "trace_state";
    public static final String EVENTS = "events";
    public static final String LINKS = "links";
    public static final String DROPPED_ATTRIBUTES = "dropped_attributes_count";
    public static final String DROPPED_EVENTS = "dropped_events_count";
    public static final String DROPPED_LINKS = "dropped_links_count";
    public static final String SCOPE_NAME = "instrumentation_library_name";
    public static final String SCOPE_VERSION = "instrumentation_library_version";
    public static final String SCOPE_SCHEMA_URL = "instrumentation_library_schema_url";
    public static final String SCOPE_DROPPED_ATTRIBUTES = "instrumentation_library_dropped_attributes_count";
    public static final String RESOURCE_SCHEMA_URL = "resource_schema_url";
    public static final String RESOURCE_DROPPED_ATTRIBUTES = "resource_dropped_attributes_count";
    public static final String PEER_NAME = "infer_service_name";
    public static final String PEER_TYPE = "infer_service_type";
    public static final String PEER_SYSTEM = "infer_service_system";
    /** JSON: for each {@link AttributeOwner}, the columns of its attributes with their keys as sent. */
    public static final String ATTRIBUTE_KEYS = "attribute_keys";

    public static final ImmutableMap<String, ColumnType> TYPES = ImmutableMap.<String, ColumnType>builder()
            .putAll(all(ColumnType.VARCHAR, TRACE_ID, SPAN_ID, PARENT_SPAN_ID, SERVICE, OPERATION, KIND, STATUS))
            .put(DURATION_MICROS, ColumnType.BIGINT)
            .putAll(all(ColumnType.WIDE_BIGINT, START_NANOS, END_NANOS))
            .putAll(all(ColumnType.BIGINT, STATUS_CODE, FLAGS, ARRIVAL_MICROS))
            .putAll(all(
                    ColumnType.VARCHAR, STATUS_MESSAGE, TRACE_STATE, EVENTS, LINKS, PARENT_TRACE_ID, REFERENCE_TYPE))
            .putAll(all(ColumnType.VARCHAR, PEER_NAME, PEER_TYPE, PEER_SYSTEM))
            .putAll(all(ColumnType.VARCHAR, SCOPE_NAME, SCOPE_VERSION, SCOPE_SCHEMA_URL, RESOURCE_SCHEMA_URL))
            .putAll(all(ColumnType.BIGINT, DROPPED_ATTRIBUTES, DROPPED_EVENTS, DROPPED_LINKS))
            .putAll(all(ColumnType.BIGINT, SCOPE_DROPPED_ATTRIBUTES, RESOURCE_DROPPED_ATTRIBUTES))
            .put(ATTRIBUTE_KEYS, ColumnType.VARCHAR)
            .buildOrThrow();

    private SpanColumns() {}

    private static Map<String, ColumnType> all(ColumnType type, String... names) {
        return Maps.toMap(List.of(names), _ -> type);
    }

    public static boolean isFixed(String column) {
        return TYPES.containsKey(column) || OwnColumns.NAMES.contains(column);
    }
}
