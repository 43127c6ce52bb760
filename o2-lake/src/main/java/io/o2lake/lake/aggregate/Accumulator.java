package io.o2lake.lake.aggregate;

import io.airlift.slice.Slice;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.block.Block;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import org.apache.lucene.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** One measure's state for each group of one run. */
final class Accumulator {
    private final Measure measure;
    private final Digests digests = new Digests();
    private long[] counts = new long[0];
    private long[] bits = new long[0];
    private @Nullable Slice[] texts = new Slice[0];

    Accumulator(Measure measure) {
        this.measure = measure;
    }

    /** The block is null for a count of rows. */
    void add(@Nullable Block block, int[] groups, int rowCount, int groupCount) {
        counts = ArrayUtil.grow(counts, groupCount);
        if (block == null || measure.kind() == Measure.Kind.COUNT) {
            for (int row = 0; row < rowCount; row++) {
                counts[groups[row]] += block != null && block.isNull(row) ? 0 : 1;
            }
        } else if (measure.kind() == Measure.Kind.PERCENTILE) {
            digests.add(measure.type(), block, groups, groupCount);
        } else if (measure.type() == ColumnType.VARCHAR) {
            addTexts(block, groups);
        } else {
            addNumbers(block, groups);
        }
    }

    private void addTexts(Block block, int[] groups) {
        texts = texts.length < counts.length ? Arrays.copyOf(texts, counts.length) : texts;
        for (int row = 0; row < block.getPositionCount(); row++) {
            if (!block.isNull(row)) {
                Slice text = VarcharType.VARCHAR.getSlice(block, row);
                Slice best = texts[groups[row]];
                if (best == null || measure.prefers(text, best)) {
                    texts[groups[row]] = text.copy();
                }
            }
        }
    }

    private void addNumbers(Block block, int[] groups) {
        bits = ArrayUtil.grow(bits, counts.length);
        long[] values = new long[block.getPositionCount()];
        Blocks.copyBits(block, values, 0);
        boolean doubles = measure.type() == ColumnType.DOUBLE;
        boolean converts = doubles && measure.column().type() != ColumnType.DOUBLE;
        for (int row = 0; row < values.length; row++) {
            if (!block.isNull(row)) {
                int group = groups[row];
                long value = converts ? Double.doubleToRawLongBits((double) values[row]) : values[row];
                if (counts[group]++ == 0) {
                    bits[group] = value;
                } else {
                    bits[group] = doubles
                            ? Double.doubleToRawLongBits(measure.combine(
                                    Double.longBitsToDouble(bits[group]), Double.longBitsToDouble(value)))
                            : measure.combine(bits[group], value);
                }
            }
        }
    }

    @Nullable
    Object state(int group) {
        if (measure.kind() == Measure.Kind.COUNT) {
            return counts[group];
        }
        if (measure.kind() == Measure.Kind.PERCENTILE) {
            return digests.state(group);
        }
        if (measure.type() == ColumnType.VARCHAR) {
            return texts[group];
        }
        if (counts[group] == 0) {
            return null;
        }
        return measure.type() == ColumnType.DOUBLE
                ? (Object) Double.longBitsToDouble(bits[group])
                : (Object) bits[group];
    }
}
