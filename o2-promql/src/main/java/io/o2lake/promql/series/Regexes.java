package io.o2lake.promql.series;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Users' regular expressions, which match a whole value. The shapes that dashboards send need no automaton. */
public final class Regexes {
    private static final String SPECIAL = "\\.+*?()|[]{}^$";

    private static final int MAX_UNROLLED = 10_000;
    private static final int MAX_NESTING = 100;
    /** A counted repeat, with its largest count; a class; an escape; or a character. */
    private static final java.util.regex.Pattern ELEMENT = java.util.regex.Pattern.compile(
            "(?s)\\{(?:\\d++,(?=\\d))?(\\d++),?}|\\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]?|\\\\?.");

    private Regexes() {}

    /** @throws IllegalArgumentException if the expression is malformed or too large */
    public static Pattern compile(String regex) {
        checkSize(regex);
        try {
            return Pattern.compile(regex, Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(String.valueOf(e.getMessage()).replace("`(?s)", "`"), e);
        }
    }

    /** RE2/J unrolls counted repeats and recurses into groups, and limits neither. */
    private static void checkSize(String regex) {
        Deque<Double> sizesBeforeGroups = new ArrayDeque<>();
        double size = 0;
        double lastElement = 0;
        for (java.util.regex.Matcher element = ELEMENT.matcher(regex); element.find(); ) {
            if (element.group(1) != null) {
                double added = lastElement * Math.max(0, Double.parseDouble(element.group(1)) - 1);
                size += added;
                lastElement += added;
            } else if (element.group().equals("(")) {
                sizesBeforeGroups.push(size++);
            } else {
                size++;
                lastElement = element.group().equals(")") && !sizesBeforeGroups.isEmpty()
                        ? size - sizesBeforeGroups.pop()
                        : 1;
            }
            checkArgument(
                    size <= regex.length() + MAX_UNROLLED && sizesBeforeGroups.size() <= MAX_NESTING,
                    "error parsing regexp: its repeats are too large, or its groups nested too deep");
        }
    }

    static Predicate<String> test(String regex) {
        if (regex.equals(".+")) {
            return value -> !value.isEmpty();
        }
        boolean anyStart = regex.startsWith(".*");
        String rest = anyStart ? regex.substring(2) : regex;
        boolean anyEnd = rest.endsWith(".*");
        String text = literal(anyEnd ? rest.substring(0, rest.length() - 2) : rest);
        if (text != null && anyStart) {
            return anyEnd ? value -> value.contains(text) : value -> value.endsWith(text);
        }
        if (text != null && anyEnd) {
            return value -> value.startsWith(text);
        }
        Pattern pattern = compile(regex);
        return pattern::matches;
    }

    /** The alternatives of {@code a|b} or {@code (a|b)}; null for any other shape. */
    static @Nullable Set<String> literals(String regex) {
        boolean grouped = regex.startsWith("(") && regex.endsWith(")");
        Set<String> values = new HashSet<>();
        for (String alternative : Splitter.on('|').split(grouped ? regex.substring(1, regex.length() - 1) : regex)) {
            String text = literal(alternative);
            if (text == null) {
                return null;
            }
            values.add(text);
        }
        return Collections.unmodifiableSet(values);
    }

    private static @Nullable String literal(String regex) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < regex.length(); i++) {
            char c = regex.charAt(i);
            if (c == '\\' && i + 1 < regex.length() && (SPECIAL + "-/:").indexOf(regex.charAt(i + 1)) >= 0) {
                c = regex.charAt(++i);
            } else if (SPECIAL.indexOf(c) >= 0) {
                return null;
            }
            text.append(c);
        }
        return text.toString();
    }
}
