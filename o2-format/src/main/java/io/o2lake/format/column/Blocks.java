package io.o2lake.format.column;

import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import java.util.List;

/** The few things that the lake does with Trino blocks of its four SQL types. */
public final class Blocks {
    private Blocks() {}

    /** A boolean, integer or double in the 64-bit form of {@link Casts}. */
    public static long bits(ValueBlock values, int position) {
        return values instanceof ByteArrayBlock booleans
                ? booleans.getByte(position)
                : ((LongArrayBlock) values).getLong(position);
    }

    public static Block nulls(ColumnType type, int count) {
        return RunLengthEncodedBlock.create(type.sqlType(), null, count);
    }

    /** The validity bitmap of a dictionary whose last entry stands for null. */
    public static long[] validUpTo(int nullEntry) {
        long[] valid = Bitmap.allocateWords(nullEntry + 1, true);
        Bitmap.clear(valid, 0, nullEntry);
        return valid;
    }

    /** Selects ascending positions, without a copy when they are adjacent. */
    public static Block select(Block block, int[] positions, int offset, int count) {
        int first = positions[offset];
        return positions[offset + count - 1] - first == count - 1
                ? block.getRegion(first, count)
                : block.getPositions(positions, offset, count);
    }

    public static Block concat(ColumnType type, List<Block> blocks) {
        if (blocks.size() == 1) {
            return blocks.getFirst();
        }
        BlockBuilder builder = type.sqlType().createBlockBuilder(null, blocks.size());
        for (Block block : blocks) {
            builder.appendBlockRange(block, 0, block.getPositionCount());
        }
        return builder.build();
    }
}
