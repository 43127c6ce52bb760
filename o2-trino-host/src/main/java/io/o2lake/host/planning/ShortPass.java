package io.o2lake.host.planning;

import com.google.common.collect.ImmutableSet;
import io.trino.matching.Pattern;
import io.trino.matching.TypeOfPattern;
import io.trino.matching.WithPattern;
import io.trino.sql.planner.iterative.IterativeOptimizer;
import io.trino.sql.planner.iterative.Rule;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ExchangeNode;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.LimitNode;
import io.trino.sql.planner.plan.OffsetNode;
import io.trino.sql.planner.plan.OutputNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SortNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import io.trino.sql.planner.plan.ValuesNode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * A pass of the optimizer that tries on a simple plan only the rules for the kinds of node in it. Most rules are for
 * others, and seeing them fail takes longer than applying the rest.
 */
final class ShortPass implements PlanOptimizer {
    private static final Set<Class<?>> SIMPLE = Set.of(
            OutputNode.class,
            TableScanNode.class,
            ValuesNode.class,
            FilterNode.class,
            ProjectNode.class,
            AggregationNode.class,
            SortNode.class,
            TopNNode.class,
            LimitNode.class,
            OffsetNode.class,
            ExchangeNode.class);

    private final IterativeOptimizer whole;
    private final Function<Set<Rule<?>>, PlanOptimizer> passOf;
    private final Map<Set<Class<?>>, PlanOptimizer> byKinds = new ConcurrentHashMap<>();

    ShortPass(IterativeOptimizer whole, Function<Set<Rule<?>>, PlanOptimizer> passOf) {
        this.whole = whole;
        this.passOf = passOf;
    }

    @Override
    public PlanNode optimize(PlanNode plan, Context context) {
        Set<Class<?>> kinds = new HashSet<>();
        // A rule may bring in a new kind, and with it further rules.
        while (addKinds(plan, kinds)) {
            if (!SIMPLE.containsAll(kinds)) {
                return whole.optimize(plan, context);
            }
            plan = byKinds.computeIfAbsent(Set.copyOf(kinds), this::shorten).optimize(plan, context);
        }
        return plan;
    }

    private static boolean addKinds(PlanNode node, Set<Class<?>> kinds) {
        boolean added = kinds.add(node.getClass());
        for (PlanNode source : node.getSources()) {
            added |= addKinds(source, kinds);
        }
        return added;
    }

    private PlanOptimizer shorten(Set<Class<?>> kinds) {
        Set<Rule<?>> rules = whole.getRules().stream()
                .filter(rule -> mayMatch(rule.getPattern(), kinds))
                .collect(ImmutableSet.toImmutableSet());
        return rules.isEmpty() ? (plan, _) -> plan : passOf.apply(rules);
    }

    private static boolean mayMatch(Pattern<?> pattern, Set<Class<?>> kinds) {
        boolean last = switch (pattern) {
            case TypeOfPattern<?> type
            when PlanNode.class.isAssignableFrom(type.expectedClass()) ->
                kinds.stream().anyMatch(type.expectedClass()::isAssignableFrom);
            case WithPattern<?> part -> mayMatch(part.getPattern(), kinds);
            default -> true;
        };
        return last
                && pattern.previous().map(earlier -> mayMatch(earlier, kinds)).orElse(true);
    }
}
