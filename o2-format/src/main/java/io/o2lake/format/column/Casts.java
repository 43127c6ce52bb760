package io.o2lake.format.column;

import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import java.math.BigDecimal;

/**
 * The one conversion between column types. Booleans, integers and doubles travel as 64 bits: 0 or 1, the integer, or
 * the double's raw bits.
 */
public final class Casts {
    private Casts() {}

    /** A value's text, which is the same whatever types the value passed through: 12 is {@code 12}, never 12.0. */
    public static String toText(ColumnType type, long bits) {
        return switch (type) {
            case BOOLEAN -> Boolean.toString(bits != 0);
            case BIGINT, WIDE_BIGINT -> Long.toString(bits);
            case DOUBLE -> toText(Double.longBitsToDouble(bits));
            case VARCHAR -> throw new IllegalArgumentException("text has no 64-bit form");
        };
    }

    private static String toText(double value) {
        double magnitude = Math.abs(value);
        if (Double.doubleToRawLongBits(value) == 0 || (magnitude >= 1e-7 && magnitude < 1e21)) {
            return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
        }
        return Double.toString(value);
    }

    /** The inverse of {@link #toText(ColumnType, long)}. */
    public static long fromText(ColumnType type, String text) {
        return switch (type) {
            case BOOLEAN -> Boolean.parseBoolean(text) ? 1 : 0;
            case BIGINT, WIDE_BIGINT -> Long.parseLong(text);
            case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(text));
            case VARCHAR -> throw new IllegalArgumentException("text has no 64-bit form");
        };
    }

    static long toNumber(ColumnType from, ColumnType to, long bits) {
        if ((from == ColumnType.DOUBLE) == (to == ColumnType.DOUBLE)) {
            return bits;
        }
        return to == ColumnType.DOUBLE
                ? Double.doubleToRawLongBits((double) bits)
                : (long) Double.longBitsToDouble(bits);
    }

    /** Widens a block. It also undoes a widening, for values that had the type {@code to} before. */
    public static Block cast(Block block, ColumnType from, ColumnType to) {
        if (from.isStoredLike(to)) {
            return block;
        }
        ColumnBuffer result = new ColumnBuffer(to, 0);
        ValueBlock values = block.getUnderlyingValueBlock();
        for (int row = 0; row < block.getPositionCount(); row++) {
            if (block.isNull(row)) {
                continue;
            }
            int position = block.getUnderlyingValuePosition(row);
            if (values instanceof VariableWidthBlock texts) {
                result.setNumber(row, to, fromText(to, texts.getSlice(position).toStringUtf8()));
            } else if (to == ColumnType.VARCHAR) {
                result.setNumber(row, from, Blocks.bits(values, position));
            } else {
                result.setNumber(row, to, toNumber(from, to, Blocks.bits(values, position)));
            }
        }
        return result.toBlock(block.getPositionCount());
    }
}
