package io.o2lake.format.sidecar;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.o2lake.format.BufferedRanges;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import org.apache.lucene.store.ByteArrayDataInput;
import org.jspecify.annotations.Nullable;

/**
 * An index from trace ids to the <em>slots</em> that hold them, where a slot stands for a row group of some file. It is
 * one object of sorted entries. Hashes are spread evenly, so an id's page follows from its hash, give or take the
 * {@code slack}, and a lookup is one read that needs no trailer.
 *
 * <pre>
 * page:  byte version, int64 last entry, vlong gaps between entries from 0, zeros, int32 CRC-32C        4 KiB
 * entry: hash * slots + slot
 * </pre>
 *
 * @param slack how far, in pages, any entry lies from where its hash alone would put it
 */
public record TraceIndex(long pages, int slack, int slots) {
    /** With a billion traces in a stream, one lookup in 70 names a row group in vain. */
    static final int HASH_BITS = 36;

    public static final int PAGE_BYTES = 4096;
    public static final int MAX_SLOTS = 1 << 16;

    static final byte VERSION = 1;
    static final int HEADER_BYTES = 1 + Long.BYTES;

    private static final int WINDOW_BYTES = 1 << 20;
    private static final int MAX_SEPARATE_READS = 4;

    /** Gives entries in ascending order, and then {@link #END}. */
    public interface Entries {
        long END = Long.MAX_VALUE;

        long next() throws IOException;
    }

    /** It goes by the id's text, and so outlasts a change of the column's type. */
    public static long hash(Slice id) {
        return IdIndex.valueKey(id.byteArray(), id.byteArrayOffset(), id.length()) >>> (Long.SIZE - HASH_BITS);
    }

    public long bytes() {
        return pages * PAGE_BYTES;
    }

    static long expectedPage(long hash, long pages) {
        return (hash * pages) >>> HASH_BITS;
    }

    /** Every slot that holds one of the ids, and rarely one more. */
    public BitSet slotsWithAny(Collection<String> ids, RangeReader stored) throws IOException {
        long[] hashes =
                ids.stream().mapToLong(id -> hash(utf8Slice(id))).sorted().toArray();
        boolean dense = hashes.length > MAX_SEPARATE_READS && bytes() / hashes.length < WINDOW_BYTES;
        RangeReader source = dense ? new BufferedRanges(stored, WINDOW_BYTES) : stored;
        BitSet found = new BitSet();
        for (int index = 0; index < hashes.length && pages > 0; index++) {
            long expected = expectedPage(hashes[index], pages);
            long first = Math.max(0, expected - slack);
            long end = Math.min(pages, expected + slack + 1);
            Slice near = source.read(first * PAGE_BYTES, Math.toIntExact((end - first) * PAGE_BYTES));
            collect(hashes[index] * slots, near, source, found);
        }
        return found;
    }

    private void collect(long lowest, Slice near, RangeReader source, BitSet found) throws IOException {
        for (int offset = 0; offset < near.length(); offset += PAGE_BYTES) {
            Page page = new Page(near.slice(offset, PAGE_BYTES), source);
            while (page.last >= lowest && page.hasNext()) {
                long slot = page.next() - lowest;
                if (slot >= slots) {
                    return;
                }
                if (slot >= 0) {
                    found.set((int) slot);
                }
            }
        }
    }

    /**
     * Its entries as those of another index.
     *
     * @param newSlots for each slot its new number, in the same order, or -1 to leave it out
     */
    public Entries renumbered(RangeReader stored, int[] newSlots, int newSlotCount) {
        RangeReader source = new BufferedRanges(stored, WINDOW_BYTES);
        return new Entries() {
            private @Nullable Page page;
            private long position;

            @Override
            public long next() throws IOException {
                while (true) {
                    if (page == null || !page.hasNext()) {
                        if (position == bytes()) {
                            return END;
                        }
                        page = new Page(source.read(position, PAGE_BYTES), source);
                        position += PAGE_BYTES;
                    }
                    long entry = page.next();
                    int slot = newSlots[(int) (entry % slots)];
                    if (slot >= 0) {
                        return entry / slots * newSlotCount + slot;
                    }
                }
            }
        };
    }

    private static final class Page {
        private final ByteArrayDataInput gaps;
        private final long last;
        private long entry;
        private boolean started;

        Page(Slice bytes, RangeReader source) throws UnreadableDataException {
            Slice checked = Checksums.verify(bytes, source);
            UnreadableDataException.checkVersion(source.name(), checked.getByte(0), VERSION);
            last = checked.getLong(1);
            gaps = new ByteArrayDataInput(
                    checked.byteArray(), checked.byteArrayOffset() + HEADER_BYTES, checked.length() - HEADER_BYTES);
        }

        boolean hasNext() {
            return !started || entry < last;
        }

        long next() {
            started = true;
            entry += gaps.readVLong();
            return entry;
        }
    }
}
