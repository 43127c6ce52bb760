package io.o2lake.format;

import org.apache.lucene.util.FixedBitSet;

/** The sizes on which data files and sidecars agree. */
public final class RowGroupLimits {
    /** The id index points at blocks of this many rows, and pages end where blocks do. */
    public static final int BLOCK_ROWS = 2048;
    /** A row group has at most 64 blocks, so that a set of them is one long. */
    public static final int MAX_ROWS = 64 * BLOCK_ROWS;

    private RowGroupLimits() {}

    /** Clears the rows of each block whose bit is not set. */
    public static void retainBlocks(FixedBitSet rows, long blocks) {
        for (int start = 0; start < rows.length(); start += BLOCK_ROWS) {
            if ((blocks >>> (start / BLOCK_ROWS) & 1) == 0) {
                rows.clear(start, Math.min(start + BLOCK_ROWS, rows.length()));
            }
        }
    }
}
