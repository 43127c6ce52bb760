package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;

import com.google.common.collect.Maps;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The views that a schema has without anyone creating them. A stream or a stored view of the same name hides one. */
final class BuiltInViews {
    private BuiltInViews() {}

    /** By name. They run as their invoker. */
    static Map<String, ConnectorViewDefinition> of(MetadataPart metadata, ConnectorSession session, String schema) {
        if (StreamType.ofSchema(schema) != StreamType.TRACES) {
            return Map.of();
        }
        List<String> readable = coded(() -> metadata.lake().catalog().streams().names(schema)).stream()
                .map(StreamName::name)
                .filter(stream -> metadata.sees(session, new SchemaTableName(schema, stream)))
                .toList();
        Map<String, Supplier<ConnectorViewDefinition>> views = new HashMap<>();
        for (SpanView view : SpanView.values()) {
            if (!readable.isEmpty()) {
                views.put(view.toString(), () -> view.over(metadata.catalogName(), schema, readable));
            }
            // A name with a dollar goes by its stream's rights.
            readable.forEach(stream ->
                    views.put(stream + "$" + view, () -> view.over(metadata.catalogName(), schema, List.of(stream))));
        }
        return Maps.transformValues(views, Supplier::get);
    }
}
