package io.o2lake.promql.script;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.o2lake.promql.math.HistogramSum;
import io.o2lake.promql.series.Buckets;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Parser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A line such as {@code up{job="a"} 1+2x3 _ stale {{count:1}}}, or with {@code @st} that of its start times. */
record SeriesLine(Labels labels, boolean isStartTimes, List<@Nullable Point> points) {
    private static final Pattern LINE = Pattern.compile(
            "([\\w:]*\\s*(?:\\{(?!\\{)(?:\"(?:\\\\.|[^\"\\\\])*\"|'[^']*'|`[^`]*`|[^}])*})?)(@st)?\\s*(.*)");
    private static final String VALUE =
            "\\{\\{.*?}}|[+-]?(?:(?i:inf|nan)|stale|[\\d.]+(?:[eE][+-]?\\d+)?(?:(?:ms|[smhdwy])\\d*)*)";
    private static final Pattern ITEM =
            Pattern.compile("\\G\\s*(?:_|(" + VALUE + ")(?:([+-])(" + VALUE + "))?)(?:x(\\d+))?(?=\\s|$)");
    private static final Pattern FIELD = Pattern.compile("(\\w+):\\s*(?:\\[(.*?)]|([^\\s}]+))");

    /** A histogram's hint is only compared if the script states it. */
    record Point(double value, @Nullable Histogram histogram, boolean statesHint) {}

    static SeriesLine parse(String line) {
        java.util.regex.Matcher parts = LINE.matcher(line);
        checkArgument(parts.matches(), "not a series: %s", line);
        Map<String, String> labels = new HashMap<>();
        Parser.parseSelector(parts.group(1)).forEach(matcher -> labels.put(matcher.name(), matcher.value()));
        List<Point> points = new ArrayList<>();
        int end = 0;
        for (MatchResult item : ITEM.matcher(parts.group(3)).results().toList()) {
            expand(item, points);
            end = item.end();
        }
        checkArgument(
                end == parts.group(3).length(),
                "cannot read the values %s",
                parts.group(3).substring(end));
        return new SeriesLine(Labels.of(labels), parts.group(2) != null, points);
    }

    private static void expand(MatchResult item, List<Point> points) {
        int repeats = item.group(4) == null ? 0 : Integer.parseInt(item.group(4));
        if (item.group(1) == null) {
            points.addAll(Collections.nCopies(item.group(4) == null ? 1 : repeats, null));
            return;
        }
        Point point = point(item.group(1));
        Point change = item.group(3) == null ? null : point(item.group(3));
        boolean falls = "-".equals(item.group(2));
        for (int i = 0; i <= repeats; i++) {
            points.add(point);
            if (change != null && change.histogram != null) {
                HistogramSum sum = new HistogramSum(point.histogram);
                point = new Point(
                        0,
                        (falls ? sum.minus(change.histogram) : sum.plus(change.histogram)).total(),
                        change.statesHint);
            } else if (change != null) {
                point = new Point(point.value + (falls ? -change.value : change.value), null, false);
            }
        }
    }

    private static Point point(String text) {
        if (!text.startsWith("{{")) {
            return new Point(text.equals("stale") ? Samples.staleMarker() : number(text), null, false);
        }
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(text)
                .results()
                .forEach(field -> fields.put(field.group(1), requireNonNullElse(field.group(2), field.group(3))));
        String hint = fields.remove("counter_reset_hint");
        Histogram histogram = new Histogram(
                hint == null ? ResetHint.UNKNOWN : ResetHint.valueOf(hint.toUpperCase(Locale.ROOT)),
                (int) take(fields, "schema"),
                take(fields, "count"),
                take(fields, "sum"),
                take(fields, "z_bucket_w"),
                take(fields, "z_bucket"),
                Buckets.from((int) take(fields, "offset"), takeAll(fields, "buckets")),
                Buckets.from((int) take(fields, "n_offset"), takeAll(fields, "n_buckets")),
                takeAll(fields, "custom_values"));
        checkArgument(fields.isEmpty(), "a histogram has no %s", fields.keySet());
        return new Point(0, histogram, hint != null);
    }

    private static double take(Map<String, String> fields, String name) {
        return number(requireNonNullElse(fields.remove(name), "0"));
    }

    private static double[] takeAll(Map<String, String> fields, String name) {
        return Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(requireNonNullElse(fields.remove(name), ""))
                .mapToDouble(SeriesLine::number)
                .toArray();
    }

    /** A duration is in seconds. */
    private static double number(String text) {
        return Floats.parse(text).orElseGet(() -> ((Numeral) Parser.parse(text)).value());
    }
}
