package io.o2lake.format.samples;

import io.airlift.slice.Slice;

/**
 * Whose samples a run holds, in the order of a file.
 *
 * @param labels as {@link LabelSet#toJson} writes them
 */
public record SeriesKey(MetricId metric, SampleKind kind, Slice labels) implements Comparable<SeriesKey> {
    @Override
    public int compareTo(SeriesKey other) {
        int order = metric.equals(other.metric) ? kind.compareTo(other.kind) : metric.compareTo(other.metric);
        return order != 0 ? order : labels.compareTo(other.labels);
    }
}
