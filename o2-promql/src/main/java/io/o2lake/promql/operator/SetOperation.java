package io.o2lake.promql.operator;

import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Grouping;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Operator;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** {@code and}, {@code unless} and {@code or}, which only ask at which steps the other side has a match. */
public record SetOperation(Run run, Grid grid, Binary expr) {
    public Rows apply(Rows left, Rows right) {
        Grouping grouping = new Grouping(expr.matching().labels());
        if (expr.operator() != Operator.OR) {
            return filter(left, grouping, presence(right, grouping), expr.operator() == Operator.AND);
        }
        List<Row> first = run.collect(left);
        Map<Labels, BitSet> taken = presence(new Rows(List.of(first::forEach)), grouping);
        Distinct union = new Distinct(run);
        first.forEach(union::add);
        run.collect(filter(right, grouping, taken, false)).forEach(union::add);
        return union.rows();
    }

    private Map<Labels, BitSet> presence(Rows rows, Grouping grouping) {
        Supplier<BitSet> start = () -> {
            run.hold(16 + grid.steps() / Long.SIZE);
            return new BitSet(grid.steps());
        };
        return grouping.fold(run, rows, start, (steps, row) -> row.markSteps(steps), BitSet::or);
    }

    private static Rows filter(Rows rows, Grouping grouping, Map<Labels, BitSet> other, boolean keepsMatches) {
        return rows.map(row -> {
            BitSet matched = other.get(grouping.of(row));
            for (int step = 0; step < row.steps(); step++) {
                if ((matched != null && matched.get(step)) != keepsMatches) {
                    row.remove(step);
                }
            }
        });
    }
}
