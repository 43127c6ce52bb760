package io.o2lake.connector;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import java.util.Map;

/** The views that a schema has without anyone creating them. A stream or a stored view of the same name hides one. */
final class BuiltInViews {
    private BuiltInViews() {}

    /** By name. They run as their invoker. */
    static Map<String, ConnectorViewDefinition> of(MetadataPart metadata, ConnectorSession session, String schema) {
        return Map.of();
    }
}
