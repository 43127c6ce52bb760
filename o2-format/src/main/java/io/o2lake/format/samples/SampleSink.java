package io.o2lake.format.samples;

import io.airlift.slice.Slice;
import io.o2lake.format.record.BadRecordException;

/** Where a protocol puts one request's samples. */
public interface SampleSink {
    /** The samples that follow are of this series. The labels may be changed, and must be left alone until the next. */
    void series(LabelSet labels) throws BadRecordException;

    /** The size of the current series' labels. */
    int labelBytes();

    void add(SampleKind kind, long timeMillis, double value, Slice detail) throws BadRecordException;

    /** @param type as Prometheus's API spells it */
    void describe(Slice family, String type, Slice help, Slice unit);
}
