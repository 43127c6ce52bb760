package io.o2lake.connector;

import com.google.common.collect.Sets;
import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.function.ApproxTopK;
import io.o2lake.connector.function.JsonFunctions;
import io.o2lake.connector.function.ShortForms;
import io.o2lake.connector.function.TextFunctions;
import io.o2lake.connector.function.TimeFunctions;
import io.o2lake.connector.open.OpenedLake;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.trino.spi.Plugin;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The connector and its functions. To a user, the streams that they may not read do not exist: Trino's own denial would
 * tell that they do.
 */
public final class OpenObservePlugin implements Plugin {
    public static final String CONNECTOR_NAME = "openobserve";
    public static final String TRINO_VERSION = "483";

    /** What a user, by name, may do in a Trino catalog. */
    public interface Rights {
        Principal of(String catalog, String user);
    }

    private record Host(Lake lake, FreshRows freshRows, Rights rights, EngineAccess engine) {}

    private final Optional<Host> host;

    /** As a stock Trino loads it: each catalog's file names a lake, and that lake's accounts say who may do what. */
    public OpenObservePlugin() {
        this.host = Optional.empty();
    }

    /** Shows every stream, and leaves it to the engine's access control who may read them. */
    public OpenObservePlugin(Lake lake, FreshRows freshRows) {
        this(lake, freshRows, (_, user) -> Principal.root(user), EngineAccess.NONE);
    }

    /** In a process that has a lake open, which a catalog without settings shows. The rights hold for other lakes too. */
    public OpenObservePlugin(Lake lake, FreshRows freshRows, Rights rights, EngineAccess engine) {
        this.host = Optional.of(new Host(lake, freshRows, rights, engine));
    }

    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(new ConnectorFactory() {
            @Override
            public String getName() {
                return CONNECTOR_NAME;
            }

            @Override
            public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
                return connect(catalog, config, context);
            }
        });
    }

    private Connector connect(String catalog, Map<String, String> config, ConnectorContext context) {
        Optional<Function<String, Principal>> hosted =
                host.map(own -> user -> own.rights().of(catalog, user));
        EngineAccess engine = host.map(Host::engine).orElse(EngineAccess.NONE);
        if (host.isPresent() && config.isEmpty()) {
            return new LakeConnector(
                    catalog,
                    host.get().lake(),
                    host.get().freshRows(),
                    hosted.orElseThrow(),
                    engine,
                    context.getNodeManager(),
                    () -> {});
        }
        if (!context.getSpiVersion().equals(TRINO_VERSION)) {
            throw new TrinoException(
                    StandardErrorCode.CONFIGURATION_INVALID,
                    "This plugin works only in Trino %s, and this is %s: use the release of each that matches the other"
                            .formatted(TRINO_VERSION, context.getSpiVersion()));
        }
        OpenedLake opened = OpenedLake.open(catalog, config);
        return new LakeConnector(
                catalog,
                opened.lake(),
                opened.freshRows(),
                hosted.orElse(opened::principal),
                engine,
                context.getNodeManager(),
                opened::close);
    }

    @Override
    public Set<Class<?>> getFunctions() {
        Set<Class<?>> functions =
                Set.of(TextFunctions.class, TimeFunctions.class, JsonFunctions.class, ApproxTopK.class);
        return host.isPresent() ? functions : Sets.union(functions, Set.of(ShortForms.class));
    }
}
