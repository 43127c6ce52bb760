package io.o2lake.format.text;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.re2j.Pattern;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL's {@code LIKE}. */
public final class LikePattern implements TextCondition {
    private final List<String> literals = new ArrayList<>();
    private final List<Slice> segments;
    // Only a pattern with _ needs it.
    private final @Nullable Pattern regex;

    /**
     * @param escape one character, or empty
     * @throws IllegalArgumentException where SQL refuses the pattern
     */
    public LikePattern(String pattern, String escape) {
        checkArgument(escape.length() <= 1, "the escape is one character");
        StringBuilder literal = new StringBuilder();
        StringBuilder expression = new StringBuilder("(?s)");
        boolean countsCharacters = false;
        for (int index = 0; index < pattern.length(); index++) {
            char next = pattern.charAt(index);
            if (escape.indexOf(next) == 0) {
                checkArgument(
                        ++index < pattern.length() && ("%_" + escape).indexOf(pattern.charAt(index)) >= 0,
                        "nothing to escape");
                literal.append(pattern.charAt(index));
            } else if (next == '%' || next == '_') {
                literals.add(literal.toString());
                literal.setLength(0);
                expression.append(Pattern.quote(literals.getLast())).append(next == '%' ? ".*" : ".");
                countsCharacters |= next == '_';
            } else {
                literal.append(next);
            }
        }
        literals.add(literal.toString());
        segments = literals.stream().map(Slices::utf8Slice).toList();
        regex = countsCharacters ? Pattern.compile(expression + Pattern.quote(literals.getLast())) : null;
    }

    @Override
    public boolean matches(Slice text) {
        Slice first = segments.getFirst();
        Slice last = segments.getLast();
        if (segments.size() == 1) {
            return text.equals(first);
        }
        int end = text.length() - last.length();
        if (end < first.length()
                || !text.equals(0, first.length(), first, 0, first.length())
                || !text.equals(end, last.length(), last, 0, last.length())) {
            return false;
        }
        int position = first.length();
        for (int index = 1; index < segments.size() - 1; index++) {
            Slice segment = segments.get(index);
            int found = segment.length() == 0 ? position : text.indexOf(segment, position);
            position = found + segment.length();
            if (found < 0 || position > end) {
                return false;
            }
        }
        return regex == null || regex.matches(text.toStringUtf8());
    }

    @Override
    public List<QueryTerm> terms() {
        return literals.stream().map(QueryTerm::fragment).toList();
    }
}
