package io.o2lake.format.text;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.airlift.jcodings.specific.NonStrictUTF8Encoding;
import io.airlift.joni.Option;
import io.airlift.joni.Syntax;
import io.airlift.joni.exception.JOniException;
import io.airlift.slice.Slice;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** A regular expression that may match anywhere. A bad one is an {@link IllegalArgumentException}. */
public final class Regex implements TextCondition {
    private static final int MAX_REPEATS = 1_000_000;
    private static final java.util.regex.Pattern REPEAT = java.util.regex.Pattern.compile("[{,](\\d+),?}");

    private final Predicate<Slice> engine;
    private final List<Substring> literals;

    private Regex(Predicate<Slice> engine, List<String> literals, boolean ignoreCase) {
        this.engine = engine;
        this.literals = literals.stream()
                .map(literal -> new Substring(literal, ignoreCase))
                .toList();
    }

    /** RE2's syntax, whose time is linear in the text. */
    public static Regex re2(String regex) {
        try {
            // RE2/J unrolls counted repeats, so nested ones could fill the heap.
            checkArgument(
                    REPEAT.matcher(regex)
                                            .results()
                                            .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
                                            .reduce(1, (left, right) -> left * right)
                                    <= MAX_REPEATS
                            || !regex.contains("){"),
                    "its nested repeats are too large");
            Pattern pattern = Pattern.compile(regex);
            return new Regex(
                    text -> pattern.matcher(text.toStringUtf8()).find(), RegexLiterals.of(regex), setsFlags(regex));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** What Trino's {@code regexp_like} runs. Ignoring case, it also takes ß for ss, so its literals then prove nothing. */
    public static Regex joni(String regex) {
        byte[] bytes = regex.getBytes(UTF_8);
        try {
            io.airlift.joni.Regex pattern = new io.airlift.joni.Regex(
                    bytes, 0, bytes.length, Option.DEFAULT, NonStrictUTF8Encoding.INSTANCE, Syntax.Java);
            return new Regex(
                    text -> search(pattern, text), setsFlags(regex) ? List.of() : RegexLiterals.of(regex), false);
        } catch (JOniException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static boolean setsFlags(String regex) {
        return regex.replace("(?:", "").contains("(?");
    }

    private static boolean search(io.airlift.joni.Regex pattern, Slice text) {
        int start = text.byteArrayOffset();
        int end = start + text.length();
        try {
            return pattern.matcher(text.byteArray(), start, end).searchInterruptible(start, end, Option.DEFAULT) >= 0;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("A regular expression was stopped before it finished");
        }
    }

    @Override
    public boolean matches(Slice text) {
        for (Substring literal : literals) {
            if (!literal.matches(text)) {
                return false;
            }
        }
        return engine.test(text);
    }

    @Override
    public List<QueryTerm> terms() {
        return literals.stream().flatMap(literal -> literal.terms().stream()).toList();
    }
}
