package io.o2lake.format.sidecar;

import com.google.common.collect.MoreCollectors;
import io.o2lake.format.record.StreamSettings;
import java.util.Arrays;
import java.util.Optional;

/** How closely an {@link IdIndex} places a key.  */
enum Precision {
    /** Names the blocks that hold it, in about 13 bits. One absent key in 16 names a block. */
    BLOCKS(4, 6),
    /** A bloom filter: says whether the row group holds it, in about 9 bits. It is wrong for one absent key in 128. */
    ROW_GROUP(7, 0),
    /** For a column, whose keys are fewer than the text's and whose pages cost more to check: one absent key in 1,024. */
    VALUE_BLOCKS(10, 6);

    final int gapBits;
    final int blockBits;

    Precision(int gapBits, int blockBits) {
        this.gapBits = gapBits;
        this.blockBits = blockBits;
    }

    /** How the settings want a column's values indexed. */
    static Optional<Precision> of(String column, StreamSettings settings) {
        if (settings.indexFields().contains(column)) {
            return Optional.of(VALUE_BLOCKS);
        }
        return settings.bloomFields().contains(column) ? Optional.of(ROW_GROUP) : Optional.empty();
    }

    static Precision withGapBits(int gapBits) {
        return Arrays.stream(values())
                .filter(precision -> precision.gapBits == gapBits)
                .collect(MoreCollectors.onlyElement());
    }

    boolean namesBlocks() {
        return blockBits > 0;
    }

    int bucketSlots() {
        return 1024 << gapBits;
    }

    int bucketCount(int keyCount) {
        return Math.ceilDiv(keyCount, 1024);
    }

    int slot(long key31, int keyCount) {
        return (int) ((key31 * (keyCount << gapBits)) >>> 31);
    }
}
