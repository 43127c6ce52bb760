package io.o2lake.host.direct;

import com.google.common.collect.Maps;
import com.google.inject.Binder;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.Module;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.spi.InjectionPoint;
import com.google.inject.util.Modules;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.jaxrs.JaxrsBinder;
import io.trino.dispatcher.LocalDispatchQueryFactory;
import io.trino.execution.LocationFactory;
import io.trino.execution.QueryExecution.QueryExecutionFactory;
import io.trino.execution.RemoteTaskFactory;
import io.trino.execution.SqlQueryExecution.SqlQueryExecutionFactory;
import io.trino.execution.SqlTaskManager;
import io.trino.node.InternalNode;
import io.trino.operator.DirectExchangeClientFactory;
import io.trino.operator.ForScheduler;
import io.trino.server.DynamicFilterService;
import io.trino.server.ServerConfig;
import io.trino.sql.tree.Statement;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Trino's server takes further bindings but no overrides. It links most interfaces to a class that it does not bind,
 * though, and binding that class decides what the interface gets.
 */
public final class DirectModule extends AbstractConfigurationAwareModule {
    private static final Key<Map<Class<? extends Statement>, QueryExecutionFactory<?>>> EXECUTIONS = new Key<>() {};

    @Override
    protected void setup(Binder binder) {
        binder.bind(Callbacks.class).in(Scopes.SINGLETON);
        binder.bind(DirectExchangeClientFactory.class).to(OwnExchanges.class).in(Scopes.SINGLETON);
        if (buildConfigObject(ServerConfig.class).isCoordinator()) {
            JaxrsBinder.jaxrsBinder(binder).bind(FirstReply.class);
            Provider<Injector> trino = binder.getProvider(Injector.class);
            binder.bind(LocalDispatchQueryFactory.class).toProvider(() -> dispatcher(trino.get()));
        }
    }

    /** Trino's factory of tasks can return only its own final class, so those that lead to it are made again. */
    private static LocalDispatchQueryFactory dispatcher(Injector trino) {
        OwnTasks tasks = new OwnTasks(
                trino.getInstance(InternalNode.class),
                trino.getInstance(LocationFactory.class),
                new OwnTask.Services(
                        trino.getInstance(SqlTaskManager.class),
                        trino.getInstance(DynamicFilterService.class),
                        trino.getInstance(Callbacks.class),
                        trino.getInstance(Key.get(ScheduledExecutorService.class, ForScheduler.class))),
                trino.getInstance(RemoteTaskFactory.class));
        SqlQueryExecutionFactory queries = make(
                SqlQueryExecutionFactory.class,
                trino,
                binder -> binder.bind(RemoteTaskFactory.class).toInstance(tasks));
        Map<Class<? extends Statement>, QueryExecutionFactory<?>> executions = Map.copyOf(Maps.transformValues(
                trino.getInstance(EXECUTIONS), usual -> usual instanceof SqlQueryExecutionFactory ? queries : usual));
        return make(
                LocalDispatchQueryFactory.class,
                trino,
                binder -> binder.bind(EXECUTIONS).toInstance(executions));
    }

    /** An instance whose constructor gets what Trino would give it, but for {@code changes}. */
    private static <T> T make(Class<T> type, Injector trino, Module changes) {
        Module usual = binder -> InjectionPoint.forConstructorOf(type)
                .getDependencies()
                .forEach(dependency -> forward(dependency.getKey(), trino, binder));
        return Guice.createInjector(Modules.override(usual).with(changes)).getInstance(type);
    }

    private static <T> void forward(Key<T> key, Injector from, Binder to) {
        to.bind(key).toProvider(from.getProvider(key));
    }
}
