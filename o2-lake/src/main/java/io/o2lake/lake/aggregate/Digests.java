package io.o2lake.lake.aggregate;

import io.airlift.slice.Slice;
import io.airlift.stats.TDigest;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The t-digests of a column, one for each group of a run. It refuses the values that Trino's aggregate does. */
final class Digests {
    private @Nullable TDigest[] digests = new TDigest[0];

    void add(ColumnType type, Block block, int[] groups, int groupCount) {
        digests = digests.length < groupCount ? Arrays.copyOf(digests, 2 * groupCount) : digests;
        long[] bits = new long[block.getPositionCount()];
        Blocks.copyBits(block, bits, 0);
        for (int row = 0; row < bits.length; row++) {
            if (!block.isNull(row)) {
                TDigest digest = digests[groups[row]];
                if (digest == null) {
                    digest = new TDigest();
                    digests[groups[row]] = digest;
                }
                digest.add(type == ColumnType.DOUBLE ? finite(Double.longBitsToDouble(bits[row])) : exact(bits[row]));
            }
        }
    }

    private static double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new TrinoException(StandardErrorCode.INVALID_FUNCTION_ARGUMENT, "value must be finite; was " + value);
        }
        return value;
    }

    private static double exact(long value) {
        if ((long) (double) value != value) {
            throw new TrinoException(
                    StandardErrorCode.INVALID_FUNCTION_ARGUMENT, "no exact double representation for long: " + value);
        }
        return (double) value;
    }

    @Nullable
    Slice state(int group) {
        TDigest digest = digests[group];
        return digest == null ? null : digest.serialize();
    }

    static Slice merge(Slice left, Slice right) {
        TDigest both = TDigest.deserialize(left);
        both.mergeWith(TDigest.deserialize(right));
        return both.serialize();
    }

    static Object valueAt(Slice digest, double share, ColumnType type) {
        double value = TDigest.deserialize(digest).valueAt(share);
        return type == ColumnType.DOUBLE ? (Object) value : (Object) Math.round(value);
    }
}
