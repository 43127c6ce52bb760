package io.o2lake.format.parquet;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.Compressor;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.Varints;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;

/** The four columns that have a value for each sample. It keeps a row group's pages, compressed, until that ends. */
final class SamplePages {
    // A query for one series decodes a page of each file, and each page has some 250 bytes of headers.
    private static final int ENOUGH_ROWS = 4096;
    private static final int ENOUGH_DETAIL_BYTES = 256 << 10;

    record Page(int rowCount, int plainBytes, byte[] packed) {
        static Page of(int rowCount, SliceOutput plain, Compressor compressor) {
            return new Page(
                    rowCount, plain.size(), compressor.compress(plain.slice()).getBytes());
        }
    }

    final List<Page> timePages = new ArrayList<>();
    final List<Page> digitPages = new ArrayList<>();
    final List<Page> valuePages = new ArrayList<>();
    final List<Page> detailPages = new ArrayList<>();

    private final Compressor compressor;
    private final DeltaEncoder encoder = new DeltaEncoder();
    private final LongArrayList times = new LongArrayList();
    private final LongArrayList digits = new LongArrayList();
    private final SliceOutput values = new DynamicSliceOutput(1024);
    private final SliceOutput details = new DynamicSliceOutput(1024);
    private final SliceOutput page = new DynamicSliceOutput(1024);
    // Lengths of the stretches of rows that have digits and that have none, in turn.
    private final IntArrayList stretches = IntArrayList.of(0);
    private long bytes;

    SamplePages(Compressor compressor) {
        this.compressor = compressor;
    }

    /** Of the finished pages. */
    long bytes() {
        return bytes;
    }

    void add(SampleList samples, int from, int to, int scale, boolean hasDetails) {
        if (times.size() >= ENOUGH_ROWS
                || details.size() >= ENOUGH_DETAIL_BYTES
                || hasDetails != (details.size() > 0)) {
            finishPage();
        }
        times.addElements(times.size(), samples.times(), from, to - from);
        for (int index = from; index < to; index++) {
            if (scale == Decimals.NO_SCALE) {
                values.writeLong(Double.doubleToRawLongBits(samples.values()[index]));
            } else {
                digits.add(Decimals.digits(samples.values()[index], scale));
            }
            if (hasDetails) {
                details.appendInt(samples.detail(index).length()).appendBytes(samples.detail(index));
            }
        }
        if ((stretches.size() % 2 == 0) != (scale == Decimals.NO_SCALE)) {
            stretches.add(0);
        }
        stretches.elements()[stretches.size() - 1] += to - from;
    }

    void finishPage() {
        if (times.isEmpty()) {
            return;
        }
        page.reset();
        encoder.write(times.elements(), times.size(), page);
        finish(timePages);
        startOptional(stretches, true);
        encoder.write(digits.elements(), digits.size(), page);
        finish(digitPages);
        startOptional(stretches, false);
        page.writeBytes(values.slice());
        finish(valuePages);
        startOptional(IntArrayList.of(times.size()), details.size() > 0);
        page.writeBytes(details.slice());
        finish(detailPages);

        times.clear();
        digits.clear();
        values.reset();
        details.reset();
        stretches.clear();
        stretches.add(0);
    }

    private void startOptional(IntArrayList lengths, boolean firstIsPresent) {
        page.reset();
        page.writeInt(0);
        for (int index = 0; index < lengths.size(); index++) {
            if (lengths.getInt(index) > 0) {
                Varints.write(page, (long) lengths.getInt(index) << 1);
                page.writeBoolean((index % 2 == 0) == firstIsPresent);
            }
        }
        page.getUnderlyingSlice().setInt(0, page.size() - Integer.BYTES);
    }

    private void finish(List<Page> column) {
        column.add(Page.of(times.size(), page, compressor));
        bytes += column.getLast().packed().length;
    }
}
