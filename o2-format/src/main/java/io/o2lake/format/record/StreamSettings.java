package io.o2lake.format.record;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.format.column.OwnColumns;
import java.util.List;

/**
 * What a stream's owner decides about its rows.
 *
 * @param fullTextFields the columns that {@code match_all} searches
 */
public record StreamSettings(List<String> fullTextFields, int retentionDays) {
    public static final StreamSettings DEFAULT = new StreamSettings(
            List.of("log", "message", "msg", "content", "data", "body", "json", "error", "llm_input", "llm_output"),
            3650);

    public StreamSettings {
        fullTextFields = List.copyOf(fullTextFields);
        checkArgument(retentionDays > 0, "retention must be at least one day");
    }

    /** Whether a field gets a column however many the stream has. */
    boolean alwaysHasColumn(String name) {
        return OwnColumns.NAMES.contains(name) || fullTextFields.contains(name);
    }
}
