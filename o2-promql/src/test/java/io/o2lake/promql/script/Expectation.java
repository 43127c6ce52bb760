package io.o2lake.promql.script;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Doubles;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.Result;
import io.o2lake.promql.Result.Series;
import io.o2lake.promql.math.Histograms;
import io.o2lake.promql.script.SeriesLine.Point;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Parser;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The lines under an {@code eval} command. */
final class Expectation {
    private static final double TOLERANCE = 1e-6;
    private static final Pattern EXPECT =
            Pattern.compile("expect\\s+(ordered|fail|warn|no_warn|info|no_info)(?:\\s+(regex|msg):\\s*(.+))?");
    private static final Pattern RANGE =
            Pattern.compile("expect range vector\\s+from\\s+(\\S+)\\s+to\\s+(\\S+)\\s+step\\s+(\\S+)");

    private final ListMultimap<String, Pattern> messages = ArrayListMultimap.create();
    private final Map<Labels, List<Point>> series = new LinkedHashMap<>();
    private Double scalar;
    private String text;
    /** The times of an instant query's range vector. */
    private Query range;

    /** @param mode what follows {@code eval_} in the older spelling, or null */
    Expectation(String mode, List<String> lines) {
        if (mode != null
                && (!mode.equals("fail") || lines.stream().noneMatch(line -> line.startsWith("expected_fail")))) {
            read("expect " + mode);
        }
        for (String line : lines) {
            read(line.replaceFirst("^expected_fail_message", "expect fail msg:")
                    .replaceFirst("^expected_fail_regexp", "expect fail regex:"));
        }
    }

    private void read(String line) {
        java.util.regex.Matcher expect = EXPECT.matcher(line);
        java.util.regex.Matcher times = RANGE.matcher(line);
        if (expect.matches()) {
            String message = requireNonNullElse(expect.group(3), "");
            messages.put(
                    expect.group(1),
                    Pattern.compile(
                            "msg".equals(expect.group(2)) ? "^" + Pattern.quote(message) + "$" : re2ToJava(message)));
        } else if (times.matches()) {
            range = Query.range(
                    "", Script.millis(times.group(1)), Script.millis(times.group(2)), Script.millis(times.group(3)));
        } else if (line.startsWith("expect string ")) {
            text = ((Text) Parser.parse(line.substring("expect string ".length()))).value();
        } else if (Floats.parse(line).isPresent()) {
            scalar = Floats.parse(line).getAsDouble();
        } else {
            SeriesLine parsed = SeriesLine.parse(line);
            series.put(parsed.labels(), parsed.points());
        }
    }

    /** RE2 takes a brace that starts no repeat as itself. */
    private static String re2ToJava(String regex) {
        return regex.replaceAll("(?<!\\\\)\\{(?!\\d)", "\\\\{");
    }

    boolean fails() {
        return messages.containsKey("fail");
    }

    boolean isOrdered() {
        return messages.containsKey("ordered");
    }

    Optional<Query> range() {
        return Optional.ofNullable(range);
    }

    void checkFailure(QueryException failure) {
        assertThat(fails()).as("failed with: %s", failure.getMessage()).isTrue();
        assertThat(failure.getMessage()).containsPattern(messages.get("fail").getFirst());
    }

    void checkNotes(Result result) {
        assertThat(fails()).as("should have failed").isFalse();
        checkNotes("warn", result.warnings());
        checkNotes("info", result.infos());
    }

    private void checkNotes(String kind, List<String> notes) {
        List<Pattern> expected = messages.get(kind);
        if (messages.containsKey("no_" + kind)) {
            assertThat(notes).isEmpty();
        }
        for (Pattern pattern : expected) {
            assertThat(notes).as("%s %s", kind, pattern).anyMatch(pattern.asPredicate());
        }
        if (!expected.isEmpty()) {
            assertThat(notes)
                    .allMatch(note -> expected.stream()
                            .anyMatch(pattern -> pattern.matcher(note).find()));
        }
    }

    void checkValue(Result.Value value, Query query) {
        switch (value) {
            case Result.Text actual -> assertThat(actual.value()).isEqualTo(requireNonNullElse(text, ""));
            case Result.Scalar actual -> {
                assertThat(scalar).as("a scalar was not expected").isNotNull();
                checkClose("the scalar", actual.value(), scalar);
            }
            case Result.Vector(List<Series> actual) -> checkSeries(actual, query);
            case Result.Matrix(List<Series> actual) -> {
                assertThat(isOrdered()).as("a matrix has no order of its own").isFalse();
                assertThat(actual).extracting(Series::labels).isSorted();
                checkSeries(actual, range().orElse(query));
            }
        }
    }

    private void checkSeries(List<Series> actual, Query times) {
        assertThat(scalar).as("a scalar was expected").isNull();
        assertThat(text).as("a string was expected").isNull();
        List<Labels> labels = actual.stream().map(Series::labels).toList();
        assertThat(labels).containsExactlyInAnyOrderElementsOf(series.keySet());
        if (isOrdered()) {
            assertThat(labels).containsExactlyElementsOf(series.keySet());
        }
        for (Series one : actual) {
            List<Point> points = series.get(one.labels());
            Samples samples = one.samples();
            int[] steps = IntStream.range(0, points.size())
                    .filter(step -> points.get(step) != null)
                    .toArray();
            assertThat(Arrays.copyOf(samples.times(), samples.size()))
                    .as("the times of %s", one.labels())
                    .isEqualTo(Arrays.stream(steps)
                            .mapToLong(step -> times.startMillis() + step * times.stepMillis())
                            .toArray());
            for (int i = 0; i < steps.length; i++) {
                checkSample(one.labels() + " at step " + steps[i], samples, i, points.get(steps[i]));
            }
        }
    }

    private static void checkSample(String what, Samples samples, int index, Point point) {
        assertThat(samples.histogram(index) != null)
                .as("whether %s is a histogram", what)
                .isEqualTo(point.histogram() != null);
        if (point.histogram() == null) {
            checkClose(what, samples.values()[index], point.value());
            return;
        }
        Histogram actual = Histograms.withoutEmptyBuckets(samples.histogram(index));
        Histogram expected = Histograms.withoutEmptyBuckets(point.histogram());
        String both = what + ", " + Histograms.describe(actual) + " for " + Histograms.describe(expected);
        assertThat(layout(actual)).as(both).isEqualTo(layout(expected));
        double[] numbers = numbers(actual);
        double[] expectedNumbers = numbers(expected);
        for (int i = 0; i < numbers.length; i++) {
            checkClose(both, numbers[i], expectedNumbers[i]);
        }
        if (point.statesHint()) {
            assertThat(actual.hint()).as(what).isEqualTo(expected.hint());
        }
    }

    private static List<Object> layout(Histogram histogram) {
        return List.of(
                histogram.schema(),
                histogram.zeroThreshold(),
                Arrays.toString(histogram.customBounds()),
                Arrays.toString(histogram.positive().indexes()),
                Arrays.toString(histogram.negative().indexes()));
    }

    private static double[] numbers(Histogram histogram) {
        return Doubles.concat(
                new double[] {histogram.count(), histogram.sum(), histogram.zeroCount()},
                histogram.positive().counts(),
                histogram.negative().counts());
    }

    private static void checkClose(String what, double actual, double expected) {
        boolean isClose = actual == expected
                || (Double.isNaN(actual) && Double.isNaN(expected) && !Samples.isStale(actual))
                || Math.abs(actual - expected) / Math.min(Math.abs(actual) + Math.abs(expected), Double.MAX_VALUE)
                        < TOLERANCE;
        assertThat(isClose).as("%s: %s is close to %s", what, actual, expected).isTrue();
    }
}
