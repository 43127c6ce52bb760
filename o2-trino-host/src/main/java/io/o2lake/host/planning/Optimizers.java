package io.o2lake.host.planning;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.trino.cost.CostCalculator;
import io.trino.cost.CostCalculator.EstimatedExchanges;
import io.trino.cost.CostComparator;
import io.trino.cost.ScalarStatsCalculator;
import io.trino.cost.StatsCalculator;
import io.trino.cost.TaskCountEstimator;
import io.trino.execution.TaskManagerConfig;
import io.trino.split.PageSourceManager;
import io.trino.split.SplitManager;
import io.trino.sql.PlannerContext;
import io.trino.sql.planner.NodePartitioningManager;
import io.trino.sql.planner.PlanOptimizers;
import io.trino.sql.planner.RuleStatsRecorder;
import io.trino.sql.planner.iterative.IterativeOptimizer;
import io.trino.sql.planner.iterative.Rule;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Trino's passes of the optimizer, with one rule of ours, and shortened for simple plans. */
final class Optimizers extends PlanOptimizers {
    private static final String PUSHDOWN = "PushIntoTableScanAfterUnalias";

    /** Trino's own recorder takes no rules once queries run. */
    private static final class Unrecorded extends RuleStatsRecorder {
        @Override
        public void registerAll(Collection<Rule<?>> rules) {}

        @Override
        public void record(Rule<?> rule, long nanos, boolean match) {}

        @Override
        public void recordFailure(Rule<?> rule) {}
    }

    private final List<PlanOptimizer> passes;

    @Inject
    Optimizers(
            PlannerContext planner,
            TaskManagerConfig tasks,
            SplitManager splits,
            PageSourceManager pages,
            StatsCalculator stats,
            ScalarStatsCalculator scalarStats,
            CostCalculator cost,
            @EstimatedExchanges CostCalculator estimatedCost,
            CostComparator comparator,
            TaskCountEstimator taskCount,
            NodePartitioningManager partitioning,
            RuleStatsRecorder recorder) {
        super(
                planner,
                tasks,
                splits,
                pages,
                stats,
                scalarStats,
                cost,
                estimatedCost,
                comparator,
                taskCount,
                partitioning,
                recorder);
        ImmutableList.Builder<PlanOptimizer> changed = ImmutableList.builder();
        for (PlanOptimizer pass : super.getPlanOptimizers()) {
            if (!(pass instanceof IterativeOptimizer usual)) {
                changed.add(pass);
                continue;
            }
            String name = usual.getName();
            IterativeOptimizer whole = name.equals(PUSHDOWN)
                    ? new IterativeOptimizer(
                            name,
                            planner,
                            recorder,
                            stats,
                            estimatedCost,
                            Sets.union(usual.getRules(), Set.of(new PushPercentiles(planner)))
                                    .immutableCopy())
                    : usual;
            // Only the rules for joins look at costs, and no simple plan has one.
            changed.add(new ShortPass(
                    whole, rules -> new IterativeOptimizer(name, planner, new Unrecorded(), stats, cost, rules)));
        }
        passes = changed.build();
    }

    @Override
    public List<PlanOptimizer> getPlanOptimizers() {
        return passes;
    }
}
