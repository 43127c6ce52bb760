package io.o2lake.format.sidecar;

import io.o2lake.format.column.ColumnBuffer;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;

/**
 * How many of a row group's rows fall in each second, which answers a histogram without reading them. It is empty where
 * the rows are too sparse for that to be small.
 *
 * @param seconds since the epoch, ascending
 */
public record SecondCounts(long[] seconds, int[] counts) {
    public static final long SECOND_MICROS = 1_000_000;

    private static final int MIN_ROWS_A_SECOND = 16;

    static SecondCounts of(ColumnBuffer timestamps) {
        Long2IntOpenHashMap counted = new Long2IntOpenHashMap();
        for (int row = 0; row < timestamps.valueCount(); row++) {
            counted.addTo(Math.floorDiv(timestamps.number(row), SECOND_MICROS), 1);
        }
        long[] seconds = counted.size() * MIN_ROWS_A_SECOND > timestamps.valueCount()
                ? new long[0]
                : counted.keySet().longStream().sorted().toArray();
        return new SecondCounts(
                seconds, Arrays.stream(seconds).mapToInt(counted::get).toArray());
    }

    static SecondCounts read(ByteArrayDataInput in) {
        int size = in.readVInt();
        SecondCounts read = new SecondCounts(new long[size], new int[size]);
        for (int index = 0; index < size; index++) {
            read.seconds[index] = (index == 0 ? 0 : read.seconds[index - 1]) + in.readVLong();
            read.counts[index] = in.readVInt();
        }
        return read;
    }

    void describe(ByteBuffersDataOutput out) throws IOException {
        out.writeVInt(seconds.length);
        for (int index = 0; index < seconds.length; index++) {
            out.writeVLong(seconds[index] - (index == 0 ? 0 : seconds[index - 1]));
            out.writeVInt(counts[index]);
        }
    }
}
