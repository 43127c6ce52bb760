package io.o2lake.promql.window;

import io.o2lake.promql.run.Run;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Edges;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The functions that take a range, by name. */
public final class WindowFunctions {
    private static final List<String> ANCHORED = List.of("changes", "delta", "increase", "rate", "resets");
    private static final List<String> SMOOTHED = List.of("delta", "increase", "rate");

    private record Pick(boolean isLast) implements WindowFunction {
        @Override
        public void apply(Window window) {
            window.emitSample(isLast ? window.to - 1 : window.from);
        }

        @Override
        public boolean keepsName() {
            return true;
        }
    }

    private record Total(boolean isMean) implements WindowFunction {
        @Override
        public void apply(Window window) {
            Statistics.sum(window, isMean);
        }

        @Override
        public boolean needsSampleBefore() {
            return true;
        }
    }

    private WindowFunctions() {}

    /** @param scalars the values of the call's scalar arguments at each step */
    public static WindowFunction of(Call call, Edges edges, List<double[]> scalars) {
        String name = call.name();
        List<String> allowed = edges == Edges.ANCHORED ? ANCHORED : SMOOTHED;
        if (edges != Edges.PLAIN && !allowed.contains(name)) {
            throw Run.error(edges.keyword() + " modifier can only be used with: " + String.join(", ", allowed)
                    + " - not with " + name);
        }
        return switch (name) {
            case "rate", "increase", "delta" -> {
                boolean isCounter = !name.equals("delta");
                boolean perSecond = name.equals("rate");
                yield edges == Edges.PLAIN ? new Rate(isCounter, perSecond) : new EdgeRate(isCounter, perSecond);
            }
            case "irate" -> window -> Changes.ofLastTwo(window, true);
            case "idelta" -> window -> Changes.ofLastTwo(window, false);
            case "resets" -> window -> Changes.count(window, true);
            case "changes" -> window -> Changes.count(window, false);
            case "sum_over_time" -> new Total(false);
            case "avg_over_time" -> new Total(true);
            case "count_over_time" -> window -> window.emit(window.size());
            case "present_over_time", "absent_over_time" -> window -> window.emit(1);
            case "first_over_time" -> new Pick(false);
            case "last_over_time" -> new Pick(true);
            case "ts_of_first_over_time" -> window -> window.emit(window.times[window.from] / 1000.0);
            case "ts_of_last_over_time" -> window -> window.emit(window.times[window.to - 1] / 1000.0);
            case "max_over_time" -> ofFloats(1, window -> window.values[Statistics.extreme(window, 1)]);
            case "min_over_time" -> ofFloats(1, window -> window.values[Statistics.extreme(window, -1)]);
            case "ts_of_max_over_time" -> ofFloats(1, window -> window.times[Statistics.extreme(window, 1)] / 1000.0);
            case "ts_of_min_over_time" -> ofFloats(1, window -> window.times[Statistics.extreme(window, -1)] / 1000.0);
            case "stdvar_over_time" -> ofFloats(1, Statistics::variance);
            case "stddev_over_time" -> ofFloats(1, window -> Math.sqrt(Statistics.variance(window)));
            case "mad_over_time" -> ofFloats(1, Statistics::medianDeviation);
            case "quantile_over_time" ->
                ofFloats(1, window -> {
                    double quantile = scalars.getFirst()[window.step];
                    window.notes().checkQuantile(window.argument, quantile);
                    return Statistics.quantile(window, quantile);
                });
            case "deriv" -> ofFloats(2, Statistics::slope);
            case "predict_linear" -> ofFloats(2, window -> Statistics.predict(window, scalars.getFirst()[window.step]));
            case "double_exponential_smoothing" ->
                ofFloats(
                        2,
                        window -> Statistics.smooth(
                                window, scalars.getFirst()[window.step], scalars.getLast()[window.step]));
            default -> throw new IllegalArgumentException(name + " takes no range");
        };
    }

    private static WindowFunction ofFloats(int least, ToDoubleFunction<Window> function) {
        return window -> {
            Window floats = window.floats();
            if (floats.size() >= least) {
                window.emit(function.applyAsDouble(floats));
            }
        };
    }
}
