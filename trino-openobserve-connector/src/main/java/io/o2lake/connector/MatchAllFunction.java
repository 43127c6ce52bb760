package io.o2lake.connector;

import io.airlift.slice.Slice;
import io.o2lake.format.text.TextQuery;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.StandardTypes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the engine runs when a search is not pushed into a scan. There is no one-argument form here: having no column,
 * it would be pushed to both sides of a join. {@code neverFails} lets the planner push it below one.
 */
@ScalarFunction(
        value = "match_all",
        alias = {"match_all_raw", "match_all_raw_ignore_case"},
        neverFails = true)
@Description("Whether the text holds all terms of the query; pass _text to search a stream's full-text fields")
public final class MatchAllFunction {
    public static final Set<String> NAMES = Set.of("match_all", "match_all_raw", "match_all_raw_ignore_case");

    private record Parsed(Slice source, TextQuery query) {}

    // Trino makes an instance for each use in a plan, where the query is nearly always a constant.
    private volatile @Nullable Parsed last;

    @SqlType(StandardTypes.BOOLEAN)
    public boolean matchAll(
            @SqlNullable @SqlType(StandardTypes.VARCHAR) @Nullable Slice text,
            @SqlNullable @SqlType(StandardTypes.VARCHAR) @Nullable Slice query) {
        if (text == null || query == null) {
            return false;
        }
        Parsed parsed = last;
        if (parsed == null || !parsed.source().equals(query)) {
            parsed = new Parsed(query.copy(), new TextQuery(query.toStringUtf8()));
            last = parsed;
        }
        return parsed.query().matches(text);
    }
}
