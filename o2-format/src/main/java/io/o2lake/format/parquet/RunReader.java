package io.o2lake.format.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.RangeReader;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.trino.parquet.reader.SimpleSliceInputStream;
import io.trino.parquet.reader.decoders.DeltaBinaryPackedDecoders.DeltaBinaryPackedLongDecoder;
import java.io.IOException;
import org.apache.lucene.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** Decodes runs of a row group straight into arrays, fastest in ascending order. For one thread at a time. */
public final class RunReader {
    /** Keeps a file's decompressed pages between queries, by their offsets. */
    public interface Cache {
        Cache NONE = new Cache() {};

        default @Nullable Slice get(long offset) {
            return null;
        }

        /** The bytes are valid only during the call. */
        default void offer(long offset, Slice page) {}
    }

    private final RunLayout layout;
    private final Cache cache;
    private final RangeReader source;
    private final int lastPage;
    private final int windowBytes;
    private final Pages timePages;
    private final Pages digitPages;
    private final Pages valuePages;
    private final Pages detailPages;
    private final Deltas times = new Deltas();
    private final Deltas digits = new Deltas();
    private long[] scratch = new long[0];
    private int page = -1;
    private int nextRun;
    // How many rows of the page before nextRun have digits, and how many a value.
    private int digitsBefore;
    private int valuesBefore;
    private int detailRow;
    private int detailPosition;

    /** It reads ahead, by at most {@code windowBytes} a column and never past {@code lastRun}. */
    public RunReader(RunLayout layout, RangeReader source, int lastRun, int windowBytes, Cache cache) {
        this.cache = cache;
        this.layout = layout;
        this.source = source;
        this.lastPage = layout.page(lastRun);
        this.windowBytes = windowBytes;
        this.timePages = new Pages(layout.timePages, false);
        this.digitPages = new Pages(layout.digitPages, true);
        this.valuePages = new Pages(layout.valuePages, true);
        this.detailPages = new Pages(layout.detailPages, true);
    }

    /** Writes the run's {@link RunLayout#sampleCount} samples from {@code offset} on. */
    public void read(int run, long[] timesOut, double[] valuesOut, int offset) throws IOException {
        moveTo(run);
        int count = layout.sampleCount(run);
        times.read(timePages, rowInPage(run), timesOut, offset, count);
        if (layout.scales[run] == Decimals.NO_SCALE) {
            valuePages.current().getDoubles(valuesBefore * Double.BYTES, valuesOut, offset, count);
        } else {
            scratch = ArrayUtil.growNoCopy(scratch, count);
            digits.read(digitPages, digitsBefore, scratch, 0, count);
            Decimals.toValues(scratch, count, layout.scales[run], valuesOut, offset);
        }
    }

    /** Adds a run to a list, with its details. */
    public void read(int run, SampleKind kind, SampleList samples) throws IOException {
        int first = samples.extend(layout.sampleCount(run));
        read(run, samples.times(), samples.values(), first);
        if (!kind.hasDetail()) {
            return;
        }
        // A page's rows all have a detail, or none has.
        Slice details = detailPages.current();
        if (rowInPage(run) < detailRow) {
            detailRow = 0;
            detailPosition = 0;
        }
        for (int index = first + detailRow - rowInPage(run); index < samples.size(); index++, detailRow++) {
            int length = details.getInt(detailPosition);
            if (index >= first) {
                samples.setDetail(index, details.copy(detailPosition + Integer.BYTES, length));
            }
            detailPosition += Integer.BYTES + length;
        }
    }

    private int rowInPage(int run) {
        return layout.firstRows[run] - layout.firstRows[layout.firstRuns[page]];
    }

    private void moveTo(int run) {
        if (page < 0 || run < nextRun || run >= layout.firstRuns[page + 1]) {
            page = layout.page(run);
            nextRun = layout.firstRuns[page];
            digitsBefore = 0;
            valuesBefore = 0;
            detailRow = 0;
            detailPosition = 0;
        }
        for (; nextRun < run; nextRun++) {
            if (layout.scales[nextRun] == Decimals.NO_SCALE) {
                valuesBefore += layout.sampleCount(nextRun);
            } else {
                digitsBefore += layout.sampleCount(nextRun);
            }
        }
    }

    /** The pages of one column. */
    private final class Pages {
        private final long[] offsets;
        private final boolean optional;
        private final PageBuffer buffer = new PageBuffer();
        private Slice window = Slices.EMPTY_SLICE;
        private long windowStart;
        private Slice values = Slices.EMPTY_SLICE;
        private int loaded = -1;

        Pages(long[] offsets, boolean optional) {
            this.offsets = offsets;
            this.optional = optional;
        }

        /** The values of the current page, without the levels that say which rows have one. */
        Slice current() throws IOException {
            if (loaded != page) {
                Slice cached = cache.get(offsets[page]);
                Slice plain = cached == null ? fetch() : cached;

                int levels = optional ? Integer.BYTES + plain.getInt(0) : 0;
                values = plain.slice(levels, plain.length() - levels);
                loaded = page;
            }
            return values;
        }

        private Slice fetch() throws IOException {
            long start = offsets[page];
            long end = offsets[page + 1];
            if (start < windowStart || end > windowStart + window.length()) {
                long ahead = Math.min(offsets[lastPage + 1], start + windowBytes);
                window = source.read(start, (int) (Math.max(end, ahead) - start));
                windowStart = start;
            }
            Slice plain = buffer.expand(window.slice((int) (start - windowStart), (int) (end - start)), source.name());
            cache.offer(start, plain);
            return plain;
        }
    }

    private final class Deltas {
        private final DeltaBinaryPackedLongDecoder decoder = new DeltaBinaryPackedLongDecoder();
        private int decodedPage = -1;
        private int position;

        void read(Pages pages, int from, long[] out, int offset, int count) throws IOException {
            if (decodedPage != page || from < position) {
                decoder.init(new SimpleSliceInputStream(pages.current()));
                decodedPage = page;
                position = 0;
            }
            decoder.skip(from - position);
            // At the start of a block, the decoder takes what is before the offset as the value before. So put that
            // there.
            decoder.read(out, offset, 1);
            decoder.read(out, offset + 1, count - 1);
            position = from + count;
        }
    }
}
