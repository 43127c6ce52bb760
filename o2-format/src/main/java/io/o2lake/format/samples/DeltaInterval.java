package io.o2lake.format.samples;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import java.io.IOException;
import org.apache.lucene.store.ByteArrayDataInput;

/** The nanoseconds that a delta covers. They tell a retry from another sender's delta of the same millisecond. */
public final class DeltaInterval {
    public static final Slice UNKNOWN = of(0, 0);

    private DeltaInterval() {}

    public static Slice of(long startNanos, long endNanos) {
        SliceOutput out = new DynamicSliceOutput(16);
        Varints.writeSigned(out, endNanos - startNanos);
        Varints.writeSigned(out, endNanos % 1_000_000);
        return out.slice();
    }

    /** What follows the interval in a detail. */
    public static Slice skip(Slice detail) throws IOException {
        ByteArrayDataInput in = Varints.reader(detail);
        in.readZLong();
        in.readZLong();
        return Varints.take(in, detail.byteArray(), detail.byteArrayOffset() + detail.length() - in.getPosition());
    }
}
