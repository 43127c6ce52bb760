package io.o2lake.lake.aggregate;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.o2lake.catalog.Removals;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the values of one key in one run, from 1; null is 0. A dictionary's entries are each looked up once. */
final class KeyNumbers {
    private final GroupKey key;
    private final List<@Nullable Object> values = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private @Nullable ValueBlock dictionary;
    private int[] entryNumbers = new int[0];

    KeyNumbers(GroupKey key) {
        this.key = key;
        values.add(null);
    }

    @Nullable
    Object value(int number) {
        return values.get(number);
    }

    void assign(Block block, int[] result) {
        if (key.column().type() == ColumnType.VARCHAR) {
            assignTexts(block, result);
        } else {
            assignNumbers(block, result);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void assignTexts(Block block, int[] result) {
        VariableWidthBlock texts = (VariableWidthBlock) block.getUnderlyingValueBlock();
        if (texts != dictionary) {
            dictionary = texts;
            entryNumbers = new int[texts.getPositionCount()];
        }
        for (int row = 0; row < block.getPositionCount(); row++) {
            int entry = block.getUnderlyingValuePosition(row);
            if (entryNumbers[entry] == 0 && !texts.isNull(entry)) {
                entryNumbers[entry] = number(texts.getSlice(entry));
            }
            result[row] = entryNumbers[entry];
        }
    }

    private void assignNumbers(Block block, int[] result) {
        long[] bits = new long[block.getPositionCount()];
        Blocks.copyBits(block, bits, 0);
        TimeBucket bucket = key.bucket();
        // Neighbours mostly share a bucket, and a division costs more than two comparisons.
        long span = bucket.months() == 0 ? bucket.widthMicros() : 28 * Removals.DAY_MICROS;
        long start = 0;
        int last = 0;
        for (int row = 0; row < bits.length; row++) {
            if (block.mayHaveNull() && block.isNull(row)) {
                result[row] = 0;
                continue;
            }
            if (last == 0 || Long.compareUnsigned(bits[row] - start, span) >= 0) {
                start = bucket.floor(bits[row]);
                last = number(start);
            }
            result[row] = last;
        }
    }

    private int number(Object value) {
        Integer known = numbers.get(value);
        if (known != null) {
            return known;
        }
        // A copy, so that a group does not keep a whole page alive.
        values.add(value instanceof Slice text ? text.copy() : value);
        numbers.put(requireNonNull(values.getLast()), values.size() - 1);
        return values.size() - 1;
    }
}
