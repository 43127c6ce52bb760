package io.o2lake.format.samples;

import java.util.List;
import java.util.Locale;

/** What a sample is. Besides its time and value, every kind but the first has some bytes of <i>detail</i>. */
public enum SampleKind {
    FLOAT,
    /** What was added since the sample before. The detail is its {@link DeltaInterval}. */
    DELTA,
    /** The value is the count, and the detail a {@link StoredHistogram}. */
    HISTOGRAM,
    /** The detail is a {@link DeltaInterval} and then a {@link StoredHistogram}. */
    DELTA_HISTOGRAM,
    /** The detail is the exemplar's own labels. */
    EXEMPLAR;

    static final List<SampleKind> ALL = List.of(values());

    public boolean hasDetail() {
        return this != FLOAT;
    }

    public boolean isDelta() {
        return this == DELTA || this == DELTA_HISTOGRAM;
    }

    /** Whether samples of one series that differ may share a millisecond. */
    boolean sharesTimes() {
        return isDelta() || this == EXEMPLAR;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
