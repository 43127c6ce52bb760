package io.o2lake.format;

/** The sizes on which data files and sidecars agree. */
public final class RowGroupLimits {
    /** The id index points at blocks of this many rows, and pages end where blocks do. */
    public static final int BLOCK_ROWS = 2048;
    /** A row group has at most 64 blocks, so that a set of them is one long. */
    public static final int MAX_ROWS = 64 * BLOCK_ROWS;

    private RowGroupLimits() {}
}
