package io.o2lake.connector.function;

import io.airlift.slice.Slice;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.StandardTypes;
import org.jspecify.annotations.Nullable;

/** On a Trino without our rewrites, the searches that name no text exist only to say how to write them there. */
@SuppressWarnings("DoNotCallSuggester")
public final class ShortForms {
    private ShortForms() {}

    @ScalarFunction(
            value = "match_all",
            alias = {"match_all_raw", "match_all_raw_ignore_case"},
            hidden = true)
    @SqlType(StandardTypes.BOOLEAN)
    public static boolean matchAll(@SqlNullable @SqlType(StandardTypes.VARCHAR) @Nullable Slice query) {
        throw Arguments.invalid("On this Trino, name the text to search: match_all(_text, '…')");
    }

    @ScalarFunction(value = "fuzzy_match_all", hidden = true)
    @SqlType(StandardTypes.BOOLEAN)
    public static boolean fuzzyMatchAll(
            @SqlNullable @SqlType(StandardTypes.VARCHAR) @Nullable Slice word,
            @SqlNullable @SqlType(StandardTypes.BIGINT) @Nullable Long edits) {
        throw Arguments.invalid("On this Trino, name the text to search: fuzzy_match_all(_text, '…', edits)");
    }
}
