package io.o2lake.lake.aggregate;

import io.o2lake.lake.scan.Column;
import java.util.List;

/** Its result has the keys and then the measures as columns. Without keys it is one row, even of no rows. */
public record Aggregation(List<GroupKey> keys, List<Measure> measures) {
    /** Whether a count of rows and their span of time is all that it needs to know. */
    boolean needsOnlyTime() {
        return keys.stream().allMatch(GroupKey::byTime)
                && measures.stream()
                        .allMatch(measure -> measure.column().equals(Column.TIMESTAMP)
                                && measure.kind() != Measure.Kind.SUM
                                && measure.kind() != Measure.Kind.SUM_AS_DOUBLE);
    }

    /** Whether rows that span these times are one group, of which their number and those ends tell everything. */
    public boolean followsFromSpan(long minMicros, long maxMicros) {
        return needsOnlyTime() && isOneGroup(minMicros, maxMicros);
    }

    boolean isOneGroup(long minMicros, long maxMicros) {
        for (GroupKey key : keys) {
            if (key.bucket().floor(minMicros) != key.bucket().floor(maxMicros)) {
                return false;
            }
        }
        return true;
    }

    boolean onlyCounts() {
        return measures.stream().allMatch(Measure.ROW_COUNT::equals);
    }
}
