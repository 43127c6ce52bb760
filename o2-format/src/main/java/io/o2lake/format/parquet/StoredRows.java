package io.o2lake.format.parquet;

import io.airlift.slice.SliceOutput;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.samples.Varints;
import org.apache.lucene.util.FixedBitSet;

/**
 * A column's rows in the order in which they are stored.
 *
 * @param present which of them have a value
 * @param ids the value ids of those alone
 */
record StoredRows(FixedBitSet present, int[] ids) {
    /** Lists the collected rows as they are stored, and gives the place of each. */
    record Order(int[] rows, int[] places) {
        static Order of(int[] rows) {
            int[] places = new int[rows.length];
            for (int place = 0; place < rows.length; place++) {
                places[rows[place]] = place;
            }
            return new Order(rows, places);
        }
    }

    static StoredRows of(ColumnBuffer column, Order order) {
        int[] rows = order.rows();
        FixedBitSet present = new FixedBitSet(rows.length);
        int[] ids = new int[column.presentCount()];
        if (ids.length == rows.length) {
            present.set(0, rows.length);
            for (int place = 0; place < ids.length; place++) {
                ids[place] = column.id(rows[place]);
            }
            return new StoredRows(present, ids);
        }
        for (int row = column.nextPresent(0); row < rows.length; row = column.nextPresent(row + 1)) {
            present.set(order.places()[row]);
        }
        for (int index = 0, place = -1; index < ids.length; index++) {
            place = present.nextSetBit(place + 1);
            ids[index] = column.id(rows[place]);
        }
        return new StoredRows(present, ids);
    }

    /** The first row from {@code from} on that has a value, or more than any row. */
    int nextPresent(int from) {
        return from < present.length() ? present.nextSetBit(from) : Integer.MAX_VALUE;
    }

    /**
     * Writes which of some rows have a value, in Parquet's hybrid of runs and bits. The library's encoder would take
     * them one by one.
     */
    void writeDefinitionLevels(int start, int end, SliceOutput out) {
        int lengthAt = out.size();
        out.writeInt(0);
        for (int row = start, next; row < end; row = next) {
            next = runEnd(row, end);
            if (next == end || next - row >= Long.SIZE) {
                Varints.write(out, (long) (next - row) << 1);
                out.writeByte(present.get(row) ? 1 : 0);
                continue;
            }
            next = row;
            do {
                next += Long.SIZE;
            } while (next < end && runEnd(next, end) - next < Long.SIZE);
            next = Math.min(next, end);
            Varints.write(out, (long) Math.ceilDiv(next - row, Byte.SIZE) << 1 | 1);
            for (int first = row; first < next; first += Byte.SIZE) {
                out.writeByte((int) bitsFrom(first));
            }
        }
        out.getUnderlyingSlice().setInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
    }

    /** Where the rows end that are like the given one in having a value or not. */
    private int runEnd(int row, int end) {
        long alike = present.get(row) ? -1 : 0;
        int next = row;
        while (next < end && bitsFrom(next) == alike) {
            next += Long.SIZE;
        }
        return next >= end ? end : Math.min(end, next + Long.numberOfTrailingZeros(bitsFrom(next) ^ alike));
    }

    private long bitsFrom(int row) {
        long[] words = present.getBits();
        int word = row / Long.SIZE;
        boolean spans = row % Long.SIZE != 0 && word + 1 < words.length;
        return words[word] >>> row | (spans ? words[word + 1] << -row : 0);
    }
}
