package io.o2lake.format.parquet;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.RangeReader;
import io.o2lake.format.samples.Varints;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.parquet.format.PageLocation;

/** Where the runs of a row group of samples lie. No run spans pages, and all columns' pages start at the same rows. */
public final class RunLayout {
    final int[] firstRows;
    final byte[] scales;
    /** For each page, and then for the end. */
    final int[] firstRuns;

    // Where each page starts, and then where the last ends.
    final long[] timePages;
    final long[] digitPages;
    final long[] valuePages;
    final long[] detailPages;

    RunLayout(DataFile footer, int rowGroup, RangeReader source) throws IOException {
        PageLocation location = pages(footer, rowGroup, SampleFile.SCALE).getFirst();
        Slice page =
                new PageBuffer().expand(source.read(location.offset, location.compressed_page_size), source.name());
        // The column of scales has one run of Parquet's RLE for each run of samples.
        ByteArrayDataInput in = Varints.reader(page.slice(1, page.length() - 1));
        IntArrayList rows = IntArrayList.of(0);
        SliceOutput found = new DynamicSliceOutput(page.length() / 2);
        while (!in.eof()) {
            rows.add(rows.getInt(rows.size() - 1) + (in.readVInt() >>> 1));
            found.writeByte(in.readByte() + Decimals.NO_SCALE);
        }
        firstRows = rows.toIntArray();
        scales = found.slice().getBytes();
        List<PageLocation> times = pages(footer, rowGroup, SampleFile.TIME);
        firstRuns = IntStream.concat(
                        times.stream().mapToInt(start -> Arrays.binarySearch(firstRows, (int) start.first_row_index)),
                        IntStream.of(scales.length))
                .toArray();
        timePages = offsets(times);
        digitPages = offsets(pages(footer, rowGroup, SampleFile.DIGITS));
        valuePages = offsets(pages(footer, rowGroup, SampleFile.VALUE));
        detailPages = offsets(pages(footer, rowGroup, SampleFile.DETAIL));
    }

    private static List<PageLocation> pages(DataFile footer, int rowGroup, String column) throws IOException {
        return footer.offsetIndex(footer.chunk(rowGroup, column)).page_locations;
    }

    private static long[] offsets(List<PageLocation> pages) {
        return LongStream.concat(
                        pages.stream().mapToLong(page -> page.offset),
                        LongStream.of(pages.getLast().offset + pages.getLast().compressed_page_size))
                .toArray();
    }

    public int sampleCount(int run) {
        return firstRows[run + 1] - firstRows[run];
    }

    int page(int run) {
        int found = Arrays.binarySearch(firstRuns, run);
        return found < 0 ? -found - 2 : found;
    }

    public long retainedBytes() {
        return 5L * scales.length + 36L * firstRuns.length;
    }
}
