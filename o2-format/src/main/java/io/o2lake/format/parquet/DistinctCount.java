package io.o2lake.format.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * About how many different values a column has.
 *
 * @param repeats whether its values recur, so that other rows of the stream will mostly have the same ones
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"count", "repeats"})
public record DistinctCount(long count, boolean repeats) {
    public static final DistinctCount NONE = new DistinctCount(0, true);

    private static final String KEY = "o2.distinct";

    /** For two sets of rows together. */
    public DistinctCount plus(DistinctCount other) {
        if (repeats == other.repeats) {
            return new DistinctCount(repeats ? Math.max(count, other.count) : count + other.count, repeats);
        }
        // In a few rows any column seems unique, so the larger count decides.
        return count > other.count ? this : other;
    }

    /** In the order of the file's columns. */
    static Map.Entry<String, String> toFooterEntry(Collection<DistinctCount> columns) {
        return Map.entry(
                KEY,
                columns.stream()
                        .map(column -> column.count + (column.repeats ? "" : "+"))
                        .collect(joining(",")));
    }

    static List<DistinctCount> fromFooter(Map<String, String> entries) {
        return Splitter.on(',')
                .splitToStream(requireNonNull(entries.get(KEY), KEY))
                .map(text -> new DistinctCount(Long.parseLong(text.replace("+", "")), !text.endsWith("+")))
                .toList();
    }
}
