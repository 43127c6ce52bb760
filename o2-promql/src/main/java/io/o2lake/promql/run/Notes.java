package io.o2lake.promql.run;

import io.o2lake.promql.math.ClassicEstimates.Repair;
import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.math.Quantiles;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.QueryText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A query's warnings and infos, in Prometheus's words. Each is given once, with the place that it is about. */
public final class Notes {
    private static final String WARNING = "PromQL warning: ";
    private static final String INFO = "PromQL info: ";

    /** How many steps of classic histograms were repaired, and when. */
    public record Repairs(Repair repair, long firstMillis, long lastMillis, int count) {
        public Repairs and(@Nullable Repairs other) {
            return other == null
                    ? this
                    : new Repairs(
                            repair.and(other.repair),
                            Math.min(firstMillis, other.firstMillis),
                            Math.max(lastMillis, other.lastMillis),
                            count + other.count);
        }

        String describe() {
            double gap = repair.largestGap();
            return ", from buckets %s to %s, with a max diff of %s, over %s samples from %s to %s"
                    .formatted(
                            Floats.brief(repair.firstBound()),
                            Floats.brief(repair.lastBound()),
                            Floats.format(
                                    Double.isFinite(gap)
                                            ? new BigDecimal(gap)
                                                    .round(new MathContext(2))
                                                    .doubleValue()
                                            : gap,
                                    1e-4,
                                    100),
                            count,
                            Instant.ofEpochSecond(firstMillis / 1000),
                            Instant.ofEpochSecond(lastMillis / 1000));
        }
    }

    private final Map<String, Integer> positions = new ConcurrentHashMap<>();
    private final Map<String, Repairs> repairs = new ConcurrentHashMap<>();

    public void warn(Expr about, String message) {
        add(about, WARNING + message);
    }

    public void inform(Expr about, String message) {
        add(about, INFO + message);
    }

    private void add(Expr about, String note) {
        if (positions.getOrDefault(note, -1) < about.position()) {
            positions.merge(note, about.position(), Math::max);
        }
    }

    /** Ends a message, unless the series has no name. */
    public static String forMetric(String name) {
        return name.isEmpty() ? "" : " for metric name " + Quoting.quote(name);
    }

    public void checkQuantile(Expr about, double quantile) {
        if (!Quantiles.isValid(quantile)) {
            warn(about, "quantile value should be between 0 and 1, got " + Floats.brief(quantile));
        }
    }

    public void mixedTypes(Expr about, String name) {
        warn(about, "encountered a mix of histograms and floats for metric name " + Quoting.quote(name));
    }

    public void mixedKinds(Expr about, String name) {
        warn(
                about,
                "vector contains a mix of histograms with exponential and custom buckets schemas for metric name "
                        + Quoting.quote(name));
    }

    public void ignoredHistograms(Expr about, String aggregation) {
        inform(about, "ignored histogram in " + aggregation + " aggregation");
    }

    /** Says what a sum lost. False if it has no value. */
    public boolean checkSum(Expr about, HistogramSum sum, String operation, String name) {
        if (sum.mixesKinds()) {
            mixedKinds(about, name);
        } else if (sum.changedBounds()) {
            inform(about, "mismatched custom buckets were reconciled during " + operation);
        }
        return !sum.mixesKinds();
    }

    public void checkHints(Expr about, HistogramSum sum, String operation) {
        if (sum.hasConflictingHints()) {
            warn(about, "conflicting counter resets during histogram " + operation);
        }
    }

    public void repaired(Expr about, String name, Repairs more) {
        String message = "input to histogram_quantile needed to be fixed for monotonicity (see "
                + "https://prometheus.io/docs/prometheus/latest/querying/functions/#histogram_quantile)"
                + forMetric(name);
        inform(about, message);
        repairs.merge(INFO + message, more, Repairs::and);
    }

    public List<String> warnings(QueryText query) {
        return list(WARNING, query);
    }

    public List<String> infos(QueryText query) {
        return list(INFO, query);
    }

    private List<String> list(String kind, QueryText query) {
        Map<Integer, String> places = new HashMap<>();
        return positions.entrySet().stream()
                .filter(note -> note.getKey().startsWith(kind))
                .map(note -> {
                    Repairs details = repairs.get(note.getKey());
                    return note.getKey() + (details == null ? "" : details.describe()) + " ("
                            + places.computeIfAbsent(note.getValue(), query::place) + ")";
                })
                .sorted()
                .toList();
    }
}
