package io.o2lake.connector.function;

import io.airlift.slice.Slice;
import io.o2lake.format.text.TextCondition;
import io.o2lake.lake.scan.TextTest;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.StandardTypes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the engine runs when a test of text is not pushed into a scan. {@code match_all} has no one-argument form here:
 * having no column, it would be pushed to both sides of a join. {@code neverFails} lets the planner push it below one.
 */
public final class TextFunctions {
    /** The functions whose text our server fills in, each with how many arguments it has without. */
    public static final Map<String, Integer> SEARCHES =
            Map.of("match_all", 1, "match_all_raw", 1, "match_all_raw_ignore_case", 1, "fuzzy_match_all", 2);

    private static final String TEXT = StandardTypes.VARCHAR;

    private record Compiled(TextTest.Kind kind, Slice pattern, long edits, TextCondition condition) {}

    // Trino makes an instance for each use in a plan, where the pattern is nearly always a constant.
    private volatile @Nullable Compiled last;

    @ScalarFunction(
            value = "match_all",
            alias = {"match_all_raw", "match_all_raw_ignore_case"},
            neverFails = true)
    @Description("Whether the text holds all terms of the query; pass _text to search a stream's full-text fields")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean matchAll(
            @SqlNullable @SqlType(TEXT) @Nullable Slice text, @SqlNullable @SqlType(TEXT) @Nullable Slice query) {
        return text != null && query != null && test(TextTest.Kind.MATCH_ALL, text, query, 0);
    }

    @ScalarFunction(value = "fuzzy_match_all", neverFails = true)
    @Description("As fuzzy_match, but never null; pass _text to search a stream's full-text fields")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean fuzzyMatchAll(
            @SqlNullable @SqlType(TEXT) @Nullable Slice text,
            @SqlNullable @SqlType(TEXT) @Nullable Slice word,
            @SqlNullable @SqlType(StandardTypes.BIGINT) @Nullable Long edits) {
        return text != null && word != null && edits != null && test(TextTest.Kind.FUZZY_ALL, text, word, edits);
    }

    @ScalarFunction(value = "fuzzy_match", neverFails = true)
    @Description("Whether a token of the text is within so many edits of the word, whatever their case")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean fuzzyMatch(
            @SqlType(TEXT) Slice text, @SqlType(TEXT) Slice word, @SqlType(StandardTypes.BIGINT) long edits) {
        return test(TextTest.Kind.FUZZY, text, word, edits);
    }

    @ScalarFunction(value = "str_match", alias = "match_field", neverFails = true)
    @Description("Whether the text holds the substring")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean strMatch(@SqlType(TEXT) Slice text, @SqlType(TEXT) Slice substring) {
        return test(TextTest.Kind.SUBSTRING, text, substring, 0);
    }

    @ScalarFunction(value = "str_match_ignore_case", alias = "match_field_ignore_case", neverFails = true)
    @Description("Whether the text holds the substring, whatever their case")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean strMatchIgnoreCase(@SqlType(TEXT) Slice text, @SqlType(TEXT) Slice substring) {
        return test(TextTest.Kind.SUBSTRING_IGNORING_CASE, text, substring, 0);
    }

    @ScalarFunction("re_match")
    @Description("Whether an RE2 regular expression matches anywhere in the text")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean reMatch(@SqlType(TEXT) Slice text, @SqlType(TEXT) Slice regex) {
        return test(TextTest.Kind.RE2, text, regex, 0);
    }

    @ScalarFunction("re_not_match")
    @Description("Whether an RE2 regular expression matches nowhere in the text")
    @SqlType(StandardTypes.BOOLEAN)
    public boolean reNotMatch(@SqlType(TEXT) Slice text, @SqlType(TEXT) Slice regex) {
        return !reMatch(text, regex);
    }

    private boolean test(TextTest.Kind kind, Slice text, Slice pattern, long edits) {
        Compiled compiled = last;
        if (compiled == null
                || compiled.kind() != kind
                || compiled.edits() != edits
                || !compiled.pattern().equals(pattern)) {
            try {
                compiled = new Compiled(
                        kind,
                        pattern.copy(),
                        edits,
                        new TextTest(kind, pattern.toStringUtf8(), Long.toString(edits)).compile());
            } catch (IllegalArgumentException e) {
                throw Arguments.invalid("Bad regular expression: " + e.getMessage());
            }
            last = compiled;
        }
        return compiled.condition().matches(text);
    }
}
