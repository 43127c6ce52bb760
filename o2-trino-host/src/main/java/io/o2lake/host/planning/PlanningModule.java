package io.o2lake.host.planning;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.server.ServerConfig;
import io.trino.sql.planner.PlanOptimizers;

/** Puts our passes in the place of Trino's, whose class it links to and leaves unbound. */
public final class PlanningModule extends AbstractConfigurationAwareModule {
    @Override
    protected void setup(Binder binder) {
        if (buildConfigObject(ServerConfig.class).isCoordinator()) {
            binder.bind(PlanOptimizers.class).to(Optimizers.class);
        }
    }
}
