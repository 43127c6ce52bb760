package io.o2lake.promql;

import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import java.util.List;

/** A query's answer. Warnings and infos are worded as in Prometheus's API. */
public record Result(Value value, List<String> warnings, List<String> infos) {
    public sealed interface Value {}

    public record Scalar(long timeMillis, double value) implements Value {}

    public record Text(long timeMillis, String value) implements Value {}

    /** Series of one sample each, in the order that the query asked for, if it did. */
    public record Vector(List<Series> series) implements Value {}

    /** Series in the order of their labels, none of them empty. Every range query gives this. */
    public record Matrix(List<Series> series) implements Value {}

    public record Series(Labels labels, Samples samples) {}
}
