package io.o2lake.promql.run;

import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Labels;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers rows whose labels were changed. Those that became alike are one series, unless they share a step. */
public final class Distinct {
    private record Key(Labels labels, boolean dropsName) {}

    private final Run run;
    private final Map<Key, Row> rows = new LinkedHashMap<>();

    public Distinct(Run run) {
        this.run = run;
    }

    public static QueryException collision() {
        return Run.error("vector cannot contain metrics with the same labelset");
    }

    public static Rows of(Run run, Rows changed) {
        Distinct distinct = new Distinct(run);
        run.collect(changed).forEach(distinct::add);
        return distinct.rows();
    }

    /** Takes over a kept row. */
    public void add(Row row) {
        Row first = rows.putIfAbsent(new Key(row.labels(), row.dropsName()), row);
        if (first != null) {
            for (int step = 0; step < row.steps(); step++) {
                copy(row, first, step);
            }
            run.release(row);
            run.keep(first);
        }
    }

    /** The row with these labels, which is new if there was none. */
    public Row row(Labels labels, boolean dropsName, int steps) {
        return rows.computeIfAbsent(new Key(labels, dropsName), _ -> run.keep(new Row(labels, dropsName, steps)));
    }

    public static void copy(Row from, Row to, int step) {
        if (from.has(step)) {
            if (to.has(step)) {
                throw collision();
            }
            to.copy(step, from, step);
        }
    }

    public Rows rows() {
        return run.stream(rows.values());
    }
}
