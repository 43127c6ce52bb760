package io.o2lake.connector;

import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.function.ApproxTopK;
import io.o2lake.connector.function.JsonFunctions;
import io.o2lake.connector.function.TextFunctions;
import io.o2lake.connector.function.TimeFunctions;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.trino.spi.Plugin;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The connector and its functions, over a lake that the hosting process has opened. */
public final class OpenObservePlugin implements Plugin {
    public static final String CONNECTOR_NAME = "openobserve";

    private final Lake lake;
    private final FreshRows freshRows;
    private final Function<String, Principal> principals;

    /** Shows every stream, and leaves it to the engine's access control who may read them. */
    public OpenObservePlugin(Lake lake, FreshRows freshRows) {
        this(lake, freshRows, Principal::root);
    }

    /** To a user, by name, the streams that they may not read do not exist. Trino's own denial would tell that they do. */
    public OpenObservePlugin(Lake lake, FreshRows freshRows, Function<String, Principal> principals) {
        this.principals = principals;
        this.lake = lake;
        this.freshRows = freshRows;
    }

    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(new ConnectorFactory() {
            @Override
            public String getName() {
                return CONNECTOR_NAME;
            }

            @Override
            public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
                return new LakeConnector(catalogName, lake, freshRows, principals, context.getNodeManager());
            }
        });
    }

    @Override
    public Set<Class<?>> getFunctions() {
        return Set.of(TextFunctions.class, TimeFunctions.class, JsonFunctions.class, ApproxTopK.class);
    }
}
