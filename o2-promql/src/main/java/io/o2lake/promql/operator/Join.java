package io.o2lake.promql.operator;

import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Grouping;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.LabelList;
import io.o2lake.promql.syntax.Expr.Many;
import io.o2lake.promql.syntax.Expr.Matching;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic and comparison of two vectors. The right side is the <i>one</i> side and the left the <i>many</i> side,
 * unless the query says {@code group_right}. A series may match different ones at different steps.
 */
public final class Join {
    /** The series that share matching labels. */
    private static final class Match {
        final List<Row> ones = new ArrayList<>(1);
        final List<Row> many = new ArrayList<>(1);
    }

    private record Pair(Row one, Row result, BitSet steps) {}

    private final Run run;
    private final int steps;
    private final Binary expr;
    private final Matching matching;
    private final Arithmetic arithmetic;
    private final Grouping grouping;
    private final boolean isSwapped;
    /** The steps at which the many side has any series. */
    private final BitSet manySteps = new BitSet();

    public Join(Run run, Grid grid, Binary expr) {
        this.run = run;
        this.expr = expr;
        steps = grid.steps();
        matching = expr.matching();
        arithmetic = new Arithmetic(run, expr);
        grouping = new Grouping(matching.labels());
        isSwapped = matching.many() == Many.RIGHT;
    }

    public Rows apply(Rows left, Rows right) {
        List<Row> many = run.collect(isSwapped ? right : left);
        List<Row> ones = run.collect(isSwapped ? left : right);
        Map<Labels, Match> matches = new LinkedHashMap<>();
        for (Row row : many) {
            matches.computeIfAbsent(grouping.of(row), _ -> new Match()).many.add(row);
            row.markSteps(manySteps);
        }
        ones.forEach(row ->
                matches.computeIfAbsent(grouping.of(row), _ -> new Match()).ones.add(row));

        Output output = run.inParallel(List.copyOf(matches.entrySet()), this::joinAll, Output::addAll);
        // An instant query's answer keeps the order of the many side, which may have been sorted.
        Distinct distinct = new Distinct(run);
        many.forEach(row -> output.results.getOrDefault(row, List.of()).forEach(distinct::add));
        output.filled.forEach(distinct::add);
        many.forEach(run::release);
        ones.forEach(run::release);
        return distinct.rows();
    }

    /** The rows made from each series of the many side, and those made where it was filled in. */
    private record Output(IdentityHashMap<Row, List<Row>> results, List<Row> filled) {
        void addAll(Output later) {
            results.putAll(later.results);
            filled.addAll(later.filled);
        }
    }

    private Output joinAll(List<Map.Entry<Labels, Match>> matches) {
        Output output = new Output(new IdentityHashMap<>(), new ArrayList<>());
        @Nullable Row[] partners = new Row[steps];
        for (Map.Entry<Labels, Match> entry : matches) {
            Match match = entry.getValue();
            findPartners(entry.getKey(), match.ones, partners);
            Map<Labels, BitSet> used = new HashMap<>();
            // As in Prometheus, fill_right is for the one side and fill_left for the many side, also with group_right.
            Row missingOne = filler(entry.getKey(), matching.rightFill());
            for (Row row : match.many) {
                output.results.put(row, join(row, partners, missingOne, used));
            }
            Row missingMany = filler(entry.getKey(), matching.leftFill());
            if (missingMany != null) {
                used.values().forEach(taken -> taken.stream().forEach(missingMany::remove));
                output.filled.addAll(join(missingMany, partners, null, used));
            }
        }
        return output;
    }

    private @Nullable Row filler(Labels labels, @Nullable Double value) {
        if (value == null) {
            return null;
        }
        Row row = new Row(labels, false, steps);
        Arrays.fill(row.values(), value);
        return row;
    }

    private void findPartners(Labels matched, List<Row> ones, @Nullable Row[] partners) {
        Arrays.fill(partners, null);
        for (Row one : ones) {
            for (int step = 0; step < steps; step++) {
                if (!one.has(step)) {
                    continue;
                }
                Row other = partners[step];
                if (other != null && (manySteps.get(step) || matching.fills())) {
                    throw Run.error("found duplicate series for the match group " + matched + " on the "
                            + (isSwapped ? "left" : "right") + " hand-side of the operation: "
                            + Stream.of(one, other)
                                    .map(row -> row.labels().toString())
                                    .sorted()
                                    .toList()
                            + ";many-to-many matching not allowed: matching labels must be unique on one side");
                }
                partners[step] = one;
            }
        }
    }

    /** @param used for each result's labels, the steps at which a pair has given it; one to one, for all results */
    private List<Row> join(Row row, @Nullable Row[] partners, @Nullable Row missing, Map<Labels, BitSet> used) {
        run.check();
        boolean isOneToOne = matching.many() == Many.NEITHER;
        Map<Row, Pair> pairs = new LinkedHashMap<>(2);
        Pair pair = null;
        for (int step = 0; step < steps; step++) {
            Row one = partners[step] == null ? missing : partners[step];
            if (one == null || !row.has(step)) {
                continue;
            }
            if (pair == null || !pair.one.equals(one)) {
                pair = pairs.get(one);
            }
            if (pair == null) {
                Row result = run.keep(new Row(
                        labels(row, one), row.dropsName() && !expr.operator().isArithmetic(), steps));
                pair = new Pair(
                        one,
                        result,
                        used.computeIfAbsent(isOneToOne ? Labels.EMPTY : result.labels(), _ -> new BitSet(steps)));
                pairs.put(one, pair);
            }
            if (pair.steps.get(step)) {
                throw Run.error("multiple matches for labels: "
                        + (isOneToOne
                                ? "many-to-one matching must be explicit (group_left/group_right)"
                                : "grouping labels must ensure unique matches"));
            }
            pair.steps.set(step);
            Row left = isSwapped ? one : row;
            arithmetic.combine(left, isSwapped ? row : one, left, pair.result, step);
        }
        return pairs.values().stream().map(done -> run.keep(done.result)).toList();
    }

    private Labels labels(Row many, Row one) {
        Labels labels =
                expr.operator().isArithmetic() || expr.isBool() ? Row.withoutName(many.labels()) : many.labels();
        if (matching.many() == Many.NEITHER) {
            LabelList list = matching.labels();
            return labels.filter(name -> list.names().contains(name) != list.excludes());
        }
        for (String name : matching.copied()) {
            labels = labels.with(name, one.label(name));
        }
        return labels;
    }
}
