package io.o2lake.format.column;

import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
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

    /** Copies all of a block's booleans, integers or doubles. What a null gives is undefined. */
    public static void copyBits(Block block, long[] target, int offset) {
        if (block instanceof LongArrayBlock numbers) {
            System.arraycopy(
                    numbers.getRawValues(), numbers.getRawValuesOffset(), target, offset, block.getPositionCount());
            return;
        }
        ValueBlock values = block.getUnderlyingValueBlock();
        for (int row = 0; row < block.getPositionCount(); row++) {
            target[offset + row] = bits(values, block.getUnderlyingValuePosition(row));
        }
    }

    /** A copy that keeps no larger block alive. */
    public static Block detach(ColumnType type, Block block) {
        return copy(type, List.of(block));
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
        if (!blocks.isEmpty()
                && blocks.stream()
                        .allMatch(block -> block instanceof DictionaryBlock
                                && block.getUnderlyingValueBlock()
                                        .equals(blocks.getFirst().getUnderlyingValueBlock()))) {
            int[] ids =
                    new int[blocks.stream().mapToInt(Block::getPositionCount).sum()];
            int offset = 0;
            for (Block block : blocks) {
                DictionaryBlock part = (DictionaryBlock) block;
                System.arraycopy(part.getRawIds(), part.getRawIdsOffset(), ids, offset, part.getPositionCount());
                offset += part.getPositionCount();
            }
            return DictionaryBlock.create(ids.length, blocks.getFirst().getUnderlyingValueBlock(), ids);
        }
        return copy(type, blocks);
    }

    private static Block copy(ColumnType type, List<Block> blocks) {
        BlockBuilder builder = type.sqlType()
                .createBlockBuilder(
                        null, blocks.stream().mapToInt(Block::getPositionCount).sum());
        for (Block block : blocks) {
            builder.appendBlockRange(block, 0, block.getPositionCount());
        }
        return builder.build();
    }
}
