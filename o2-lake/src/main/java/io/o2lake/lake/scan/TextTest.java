package io.o2lake.lake.scan;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.o2lake.format.text.FuzzyTerm;
import io.o2lake.format.text.LikePattern;
import io.o2lake.format.text.QueryTerm;
import io.o2lake.format.text.Regex;
import io.o2lake.format.text.Substring;
import io.o2lake.format.text.TextCondition;
import io.o2lake.format.text.TextQuery;
import java.util.List;

/** One of the functions that test text, with its constant arguments. */
public record TextTest(Kind kind, String pattern, String option) {
    public enum Kind {
        MATCH_ALL,
        /** The option is the greatest number of edits. */
        FUZZY_ALL,
        FUZZY,
        SUBSTRING,
        SUBSTRING_IGNORING_CASE,
        /** The option is the escape character, or empty. */
        LIKE,
        /** {@code lower(text) LIKE …}, as BI tools write it. */
        LOWER_LIKE,
        RE2,
        JONI
    }

    /** Whether null text gives false, so that its negation keeps the row. For the others it gives null. */
    boolean isNeverNull() {
        return kind == Kind.MATCH_ALL || kind == Kind.FUZZY_ALL;
    }

    /** Throws {@link IllegalArgumentException} for a bad pattern. */
    public TextCondition compile() {
        return switch (kind) {
            case MATCH_ALL -> new TextQuery(pattern);
            case FUZZY_ALL, FUZZY -> new FuzzyTerm(pattern, Long.parseLong(option));
            case SUBSTRING, SUBSTRING_IGNORING_CASE -> new Substring(pattern, kind == Kind.SUBSTRING_IGNORING_CASE);
            case LIKE -> new LikePattern(pattern, option);
            case LOWER_LIKE -> new Lowered(new LikePattern(pattern, option));
            case RE2 -> Regex.re2(pattern);
            case JONI -> Regex.joni(pattern);
        };
    }

    private record Lowered(TextCondition condition) implements TextCondition {
        @Override
        public boolean matches(Slice text) {
            return condition.matches(SliceUtf8.toLowerCase(text));
        }

        @Override
        public List<QueryTerm> terms() {
            return condition.terms();
        }
    }
}
