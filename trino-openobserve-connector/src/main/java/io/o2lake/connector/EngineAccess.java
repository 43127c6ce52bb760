package io.o2lake.connector;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.type.TypeId;
import java.util.Map;

/** What the connector would ask of Trino, and only a host that runs Trino itself can answer. */
public interface EngineAccess {
    /** All that a plugin knows. */
    EngineAccess NONE = new EngineAccess() {
        @Override
        public String statement(String queryId) {
            return "";
        }

        @Override
        public Map<String, TypeId> columnTypes(ConnectorSession session, ConnectorViewDefinition view) {
            return Map.of();
        }
    };

    /** A running query's SQL, for the audit trail. */
    String statement(String queryId);

    /** What a view's query gives now, by the columns' names in lower case. Empty if the session cannot run it. */
    Map<String, TypeId> columnTypes(ConnectorSession session, ConnectorViewDefinition view);
}
