package io.o2lake.promql.run;

import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr.LabelList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Picks the labels that say which group a series is in, or which others it matches. */
public final class Grouping {
    private final boolean excludes;
    private final Set<String> names;
    private final String[] sorted;

    public Grouping(LabelList list) {
        excludes = list.excludes();
        names = Set.copyOf(list.names());
        sorted = names.stream().sorted().toArray(String[]::new);
    }

    public Labels of(Labels labels) {
        return labels.filter(
                name -> excludes ? !names.contains(name) && !name.equals(Labels.NAME) : names.contains(name));
    }

    /** Asks the source for no more labels than it must. */
    public Labels of(Row row) {
        if (excludes) {
            return of(row.labels());
        }
        String[] pairs = new String[2 * sorted.length];
        int length = 0;
        for (String name : sorted) {
            String value = row.label(name);
            if (!value.isEmpty()) {
                pairs[length++] = name;
                pairs[length++] = value;
            }
        }
        return Labels.ofSorted(length == pairs.length ? pairs : Arrays.copyOf(pairs, length));
    }

    /** Streams rows into a state for each group. The groups are in the order of their first rows. */
    public <S> Map<Labels, S> fold(
            Run run, Rows rows, Supplier<S> start, BiConsumer<S, Row> add, BiConsumer<S, S> merge) {
        return run.<Map<Labels, S>>fold(
                rows,
                LinkedHashMap::new,
                (groups, row) -> add.accept(groups.computeIfAbsent(of(row), _ -> start.get()), row),
                (all, later) -> later.forEach((group, state) -> {
                    S first = all.putIfAbsent(group, state);
                    if (first != null) {
                        merge.accept(first, state);
                    }
                }));
    }

    /** Keeps all the rows, by group. */
    public Map<Labels, List<Row>> collect(Run run, Rows rows) {
        return this.<List<Row>>fold(
                run, rows, () -> new ArrayList<>(1), (list, row) -> list.add(run.keep(row)), List::addAll);
    }
}
