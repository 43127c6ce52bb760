package io.o2lake.promql.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.math.Quantiles;
import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Grouping;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.LabelList;
import io.o2lake.promql.syntax.Expr.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Evaluates one aggregation. */
public record Aggregator(Run run, Grid grid, Aggregation expr) {
    /** @param parameter its value at each step, for the aggregations that take a scalar */
    public Rows apply(Rows input, double[] parameter) {
        return switch (expr.name()) {
            case "sum", "avg" ->
                accumulate(input, () -> new Total(this, expr.name().equals("avg")));
            case "count", "group" ->
                accumulate(input, () -> new Count(this, expr.name().equals("group")));
            case "min", "max" ->
                accumulate(floats(input), () -> new Extreme(this, expr.name().equals("max")));
            case "stddev", "stdvar" ->
                accumulate(floats(input), () -> new Spread(this, expr.name().equals("stddev")));
            case "quantile" -> quantile(floats(input), parameter);
            case "count_values" -> countValues(input);
            case "topk", "bottomk" -> Ranking.select(this, floats(input), parameter);
            case "limitk" -> Ranking.select(this, input, parameter);
            case "limit_ratio" -> limitRatio(input, parameter);
            default -> throw new IllegalArgumentException(expr.name() + " is no aggregation");
        };
    }

    private Rows floats(Rows input) {
        return input.map(row -> {
            if (row.hasHistograms()) {
                if (IntStream.range(0, row.steps()).anyMatch(step -> row.histogram(step) != null)) {
                    run.notes().ignoredHistograms(expr.name().endsWith("k") ? expr : expr.input(), expr.name());
                }
                row.removeHistograms();
            }
        });
    }

    private <A extends Accumulator<A>> Rows accumulate(Rows input, Supplier<A> start) {
        Map<Labels, A> groups =
                new Grouping(expr.grouping()).fold(run, input, start, Accumulator::add, Accumulator::merge);
        return run.produce(
                groups.entrySet(),
                grid.steps(),
                (group, sink) -> sink.accept(group.getValue().finish(group.getKey())));
    }

    private Rows quantile(Rows input, double[] quantiles) {
        run.notes()
                .checkQuantile(expr.parameter(), Arrays.stream(quantiles).min().orElseThrow());
        run.notes()
                .checkQuantile(expr.parameter(), Arrays.stream(quantiles).max().orElseThrow());
        Map<Labels, List<Row>> groups = new Grouping(expr.grouping()).collect(run, input);
        return run.produce(groups.entrySet(), grid.steps(), (group, sink) -> {
            List<Row> rows = group.getValue();
            Row result = new Row(group.getKey(), rows.stream().anyMatch(Row::dropsName), grid.steps());
            double[] values = new double[rows.size()];
            for (int step = 0; step < grid.steps(); step++) {
                run.check();
                int count = 0;
                for (Row row : rows) {
                    if (row.has(step)) {
                        values[count++] = row.values()[step];
                    }
                }
                if (count > 0) {
                    result.set(step, Quantiles.of(quantiles[step], values, count));
                }
            }
            rows.forEach(run::release);
            sink.accept(result);
        });
    }

    private Rows countValues(Rows input) {
        String label = ((Text) expr.parameter()).value();
        if (!Quoting.isValidLabelName(label)) {
            throw Run.error("invalid label name " + Quoting.quote(label));
        }
        LabelList list = expr.grouping();
        Grouping grouping = new Grouping(
                list.excludes() ? list : new LabelList(false, Run.concat(List.of(list.names(), List.of(label)))));
        Distinct counts = new Distinct(run);
        for (Rows.Part part : input.parts()) {
            part.read(row -> {
                Row count = null;
                for (int step = 0; step < grid.steps(); step++) {
                    if (!row.has(step)) {
                        count = null;
                        continue;
                    }
                    Histogram histogram = row.histogram(step);
                    double value = row.values()[step];
                    if (count == null || row.hasHistograms() || Double.compare(value, row.values()[step - 1]) != 0) {
                        String text = histogram == null ? Floats.plain(value) : Histograms.describe(histogram);
                        count = counts.row(
                                grouping.of(row.labels().with(label, text)),
                                row.dropsName() && !label.equals(Labels.NAME),
                                grid.steps());
                    }
                    count.set(step, count.has(step) ? count.values()[step] + 1 : 1);
                }
            });
        }
        return counts.rows();
    }

    /** A hash of its labels puts each series between 0 and 1. A negative ratio counts down from 1. */
    private Rows limitRatio(Rows input, double[] ratios) {
        double least = Arrays.stream(ratios).min().orElseThrow();
        double most = Arrays.stream(ratios).max().orElseThrow();
        if (Double.isNaN(most)) {
            throw Run.error("Ratio value is NaN");
        }
        for (double ratio : new double[] {least, most}) {
            if (Math.abs(ratio) > 1) {
                run.notes()
                        .warn(
                                expr.parameter(),
                                "ratio value should be between -1 and 1, got " + Floats.brief(ratio) + ", capping to "
                                        + Floats.brief(Math.signum(ratio)));
            }
        }
        return input.map(row -> {
            long hash = Hashing.farmHashFingerprint64()
                    .hashString(row.labels().toString(), UTF_8)
                    .asLong();
            double place = (hash >>> 11) * 0x1p-53;
            for (int step = 0; step < ratios.length; step++) {
                if (ratios[step] >= 0 ? place >= ratios[step] : place < 1 + ratios[step]) {
                    row.remove(step);
                }
            }
        });
    }
}
