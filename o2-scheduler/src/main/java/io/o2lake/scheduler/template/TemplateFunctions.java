package io.o2lake.scheduler.template;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.html.HtmlEscapers;
import com.google.common.net.HostAndPort;
import com.google.re2j.Pattern;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.syntax.Durations;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** The functions of Go's templates and of Prometheus's. */
final class TemplateFunctions {
    /** An argument is worked out when it is asked for, so that {@code and} and {@code or} stop early. */
    interface Call {
        Object apply(List<Object> arguments, GoTemplate.Surroundings surroundings);
    }

    private static final Map<String, Call> ALL = ImmutableMap.<String, Call>builder()
            .put("and", (arguments, _) -> firstThatIs(false, arguments))
            .put("or", (arguments, _) -> firstThatIs(true, arguments))
            .put("not", (arguments, _) -> !isTrue(arguments.getFirst()))
            .put(
                    "eq",
                    (arguments, _) ->
                            arguments.stream().skip(1).anyMatch(other -> compare(arguments.getFirst(), other) == 0))
            .put("ne", comparison(order -> order != 0))
            .put("lt", comparison(order -> order < 0))
            .put("le", comparison(order -> order <= 0))
            .put("gt", comparison(order -> order > 0))
            .put("ge", comparison(order -> order >= 0))
            .put("len", (arguments, _) -> length(arguments.getFirst()))
            .put("index", (arguments, _) -> index(arguments.getFirst(), arguments.subList(1, arguments.size())))
            .put("print", (arguments, _) -> Formats.print(List.copyOf(arguments)))
            .put("println", (arguments, _) -> String.join(" ", Lists.transform(arguments, Formats::plain)) + "\n")
            .put("printf", (arguments, _) -> Formats.printf(text(arguments, 0), arguments.listIterator(1)))
            .put("urlquery", ofText(TemplateFunctions::escapeQuery))
            .put("urlQueryEscape", ofText(TemplateFunctions::escapeQuery))
            .put("html", ofText(HtmlEscapers.htmlEscaper()::escape))
            .put("safeHtml", ofText(text -> text))
            .put("toUpper", ofText(text -> text.toUpperCase(Locale.ROOT)))
            .put("toLower", ofText(text -> text.toLowerCase(Locale.ROOT)))
            .put("title", ofText(TemplateFunctions::title))
            .put("stripPort", ofText(text -> HostAndPort.fromString(text).getHost()))
            .put("stripDomain", ofText(text -> text.replaceFirst("^(?![\\d.]+(:|$))([^.:\\[]+)\\.[^:]*", "$2")))
            .put(
                    "match",
                    (arguments, _) -> Pattern.compile(text(arguments, 0))
                            .matcher(text(arguments, 1))
                            .find())
            .put(
                    "reReplaceAll",
                    (arguments, _) -> replaceAll(text(arguments, 0), text(arguments, 1), text(arguments, 2)))
            .put("parseDuration", ofText(text -> (double) Durations.parse(text).orElseThrow() / 1000))
            .put("humanize", ofNumber(Formats::humanize))
            .put("humanize1024", ofNumber(Formats::humanize1024))
            .put("humanizeDuration", ofNumber(Formats::humanizeDuration))
            .put("humanizeTimestamp", ofNumber(Formats::humanizeTimestamp))
            .put("humanizePercentage", (arguments, _) -> Formats.short4(number(arguments.getFirst()) * 100) + "%")
            .put("externalURL", (_, surroundings) -> surroundings.externalUrl())
            .put("pathPrefix", (_, _) -> "")
            .put("graphLink", ofText(text -> "/graph?g0.expr=" + escapeQuery(text) + "&g0.tab=0"))
            .put("tableLink", ofText(text -> "/graph?g0.expr=" + escapeQuery(text) + "&g0.tab=1"))
            .put(
                    "query",
                    (arguments, surroundings) -> surroundings.query().apply(text(arguments, 0)).entrySet().stream()
                            .map(sample -> Map.of("Labels", sample.getKey().toMap(), "Value", sample.getValue()))
                            .toList())
            .put(
                    "first",
                    (arguments, _) -> list(arguments.getFirst()).stream()
                            .findFirst()
                            .orElseThrow(
                                    () -> new IllegalArgumentException("first() called on vector with no elements")))
            .put("value", (arguments, _) -> index(arguments.getFirst(), List.of("Value")))
            .put("label", (arguments, _) -> label(text(arguments, 0), arguments.get(1)))
            .put("strvalue", (arguments, _) -> label("__value__", arguments.getFirst()))
            .put("sortByLabel", (arguments, _) -> sortByLabel(text(arguments, 0), list(arguments.get(1))))
            .buildOrThrow();

    private TemplateFunctions() {}

    static Optional<Call> find(String name) {
        return Optional.ofNullable(ALL.get(name)).map(call -> (arguments, surroundings) -> {
            Object result = call.apply(arguments, surroundings);
            return result instanceof String text ? GoTemplate.bounded(text) : result;
        });
    }

    static boolean isTrue(Object value) {
        return switch (value) {
            case Boolean flag -> flag;
            case Number number -> number.doubleValue() != 0;
            default -> length(value) > 0;
        };
    }

    /** A label that is not there is empty. */
    static Object index(Object value, List<?> keys) {
        Object found = value;
        for (Object key : keys) {
            found = found instanceof Map<?, ?> map
                    ? requireNonNullElse(map.get(key), "")
                    : list(found).get((int) number(key));
        }
        return found;
    }

    private static Object firstThatIs(boolean truth, List<Object> arguments) {
        Object value = !truth;
        for (Iterator<Object> next = arguments.iterator(); next.hasNext() && isTrue(value) != truth; ) {
            value = next.next();
        }
        return value;
    }

    private static Call comparison(IntPredicate test) {
        return (arguments, _) -> test.test(compare(arguments.get(0), arguments.get(1)));
    }

    private static int compare(Object left, Object right) {
        checkArgument(left instanceof Number == right instanceof Number, "incompatible types for comparison");
        return left instanceof Number
                ? Double.compare(number(left), number(right))
                : left.toString().compareTo(right.toString());
    }

    private static long length(Object value) {
        return switch (value) {
            case String text -> text.getBytes(UTF_8).length;
            case Map<?, ?> map -> map.size();
            default -> list(value).size();
        };
    }

    private static String title(String text) {
        StringBuilder title = new StringBuilder();
        int before = ' ';
        for (int letter : text.codePoints().toArray()) {
            title.appendCodePoint(
                    Character.isLetterOrDigit(before) || before == '_' ? letter : Character.toTitleCase(letter));
            before = letter;
        }
        return title.toString();
    }

    private static String replaceAll(String pattern, String replacement, String text) {
        StringBuilder result = new StringBuilder();
        com.google.re2j.Matcher matcher = Pattern.compile(pattern).matcher(text);
        // Go also writes a group as ${1}, and gives a backslash no meaning.
        String inJava = replacement
                .replace("\\", "\\\\")
                .replace("$$", "\\$")
                .replaceAll("(\\$\\{\\d+})(\\d)", "$1\\\\$2")
                .replaceAll("\\$\\{(\\d+)}", "\\$$1");
        while (matcher.find()) {
            matcher.appendReplacement(result, inJava);
            GoTemplate.bounded(result);
        }
        return matcher.appendTail(result).toString();
    }

    private static String escapeQuery(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static String label(String name, Object sample) {
        return index(sample, List.of("Labels", name)).toString();
    }

    private static List<?> sortByLabel(String name, List<?> samples) {
        return samples.stream()
                .sorted(Comparator.comparing(sample -> label(name, sample)))
                .toList();
    }

    private static Call ofText(Function<String, Object> function) {
        return (arguments, _) -> function.apply(text(arguments, 0));
    }

    private static Call ofNumber(Function<Double, String> function) {
        return (arguments, _) -> {
            double number = number(arguments.getFirst());
            return Double.isFinite(number) ? function.apply(number) : Formats.plain(number);
        };
    }

    private static String text(List<Object> arguments, int index) {
        checkArgument(index < arguments.size(), "a function has too few arguments");
        return Formats.plain(arguments.get(index));
    }

    private static double number(Object value) {
        return value instanceof Number number
                ? number.doubleValue()
                : Floats.parse(value.toString())
                        .orElseThrow(() -> new IllegalArgumentException(value + " is no number"));
    }

    private static List<?> list(Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw new IllegalArgumentException(Formats.plain(value) + " has no parts");
    }
}
