package io.o2lake.format.sidecar;

import static com.google.common.base.Preconditions.checkArgument;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.type.VarcharType;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongIterator;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataOutput;

/** Writes a {@link TraceIndex} from the ids of some row groups and the entries of older indexes. */
public final class TraceIndexWriter {
    private static final int MAX_GAP_BYTES = 9;

    private final int slots;
    private final LongArrayList added = new LongArrayList();
    private final List<TraceIndex.Entries> sources = new ArrayList<>();

    public TraceIndexWriter(int slots) {
        checkArgument(slots > 0 && slots <= TraceIndex.MAX_SLOTS, "an index cannot have %s slots", slots);
        this.slots = slots;
    }

    /** Takes a block of text. Its distinct ids stay in memory. */
    public void add(Block ids, int slot) {
        LongSet hashes = new LongOpenHashSet(ids.getPositionCount());
        for (int row = 0; row < ids.getPositionCount(); row++) {
            if (!ids.isNull(row)) {
                long hash = TraceIndex.hash(VarcharType.VARCHAR.getSlice(ids, row));
                if (hashes.add(hash)) {
                    added.add(hash * slots + slot);
                }
            }
        }
    }

    /** They are read as they are written. */
    public void add(TraceIndex.Entries entries) {
        sources.add(entries);
    }

    public TraceIndex write(OutputStream out) throws IOException {
        Arrays.sort(added.elements(), 0, added.size());
        LongIterator sorted = added.iterator();
        sources.add(() -> sorted.hasNext() ? sorted.nextLong() : TraceIndex.Entries.END);
        long[] heads = new long[sources.size()];
        for (int source = 0; source < heads.length; source++) {
            heads[source] = sources.get(source).next();
        }
        Pages pages = new Pages(out);
        for (int least = least(heads); heads[least] != TraceIndex.Entries.END; least = least(heads)) {
            pages.add(heads[least]);
            heads[least] = sources.get(least).next();
        }
        return pages.finish();
    }

    /** There are too few sources for a heap to pay. */
    private static int least(long[] heads) {
        int least = 0;
        for (int source = 1; source < heads.length; source++) {
            least = heads[source] < heads[least] ? source : least;
        }
        return least;
    }

    private final class Pages {
        private final OutputStream out;
        private final byte[] page = new byte[TraceIndex.PAGE_BYTES - Integer.BYTES];
        private final ByteArrayDataOutput gaps = new ByteArrayDataOutput(new byte[0]);
        // The first and the last entry of each page.
        private final LongArrayList ends = new LongArrayList();
        private long last = -1;

        Pages(OutputStream out) {
            this.out = out;
        }

        void add(long entry) throws IOException {
            if (entry == last) {
                return;
            }
            if (ends.isEmpty() || gaps.getPosition() + MAX_GAP_BYTES > page.length) {
                endPage();
                gaps.reset(page, TraceIndex.HEADER_BYTES, page.length - TraceIndex.HEADER_BYTES);
                ends.add(entry);
                last = 0;
            }
            gaps.writeVLong(entry - last);
            last = entry;
        }

        private void endPage() throws IOException {
            if (!ends.isEmpty()) {
                ends.add(last);
                Slice content = Slices.wrappedBuffer(page);
                content.setByte(0, TraceIndex.VERSION);
                content.setLong(1, last);
                Arrays.fill(page, gaps.getPosition(), page.length, (byte) 0);
                SliceOutput checked = new DynamicSliceOutput(TraceIndex.PAGE_BYTES);
                Checksums.append(checked, content);
                checked.slice().getBytes(0, out, TraceIndex.PAGE_BYTES);
            }
        }

        TraceIndex finish() throws IOException {
            endPage();
            int pages = ends.size() / 2;
            long slack = 0;
            for (int end = 0; end < ends.size(); end++) {
                slack = Math.max(slack, Math.abs(TraceIndex.expectedPage(ends.getLong(end) / slots, pages) - end / 2));
            }
            return new TraceIndex(pages, (int) slack, slots);
        }
    }
}
