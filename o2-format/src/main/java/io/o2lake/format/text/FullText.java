package io.o2lake.format.text;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.Overflow;
import io.o2lake.format.record.StreamSettings;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The value of {@code _text}: a row's full-text fields and the values of its {@code _all}, joined. */
public final class FullText {
    /** The ASCII unit separator. No query term can hold it, so none matches across two fields. */
    public static final byte FIELD_SEPARATOR = 0x1F;

    private FullText() {}

    /** The stored columns that make up the text. */
    public static List<String> sources(StreamSettings settings, Set<String> storedColumns) {
        return Stream.concat(settings.fullTextFields().stream(), Stream.of(OwnColumns.OVERFLOW))
                .filter(storedColumns::contains)
                .toList();
    }

    /** Joins the sources, each already cast to varchar. A row without any text is null. */
    public static Block join(List<String> sources, List<Block> values, int rowCount) {
        if (sources.isEmpty()) {
            return Blocks.nulls(ColumnType.VARCHAR, rowCount);
        }
        int overflow = sources.indexOf(OwnColumns.OVERFLOW);
        if (sources.size() == 1 && overflow < 0) {
            return values.getFirst();
        }
        SliceOutput joined = new DynamicSliceOutput(rowCount * 64);
        Consumer<Slice> append = field -> joined.appendBytes(field).appendByte(FIELD_SEPARATOR);
        int[] offsets = new int[rowCount + 1];
        long[] valid = Bitmap.allocateWords(rowCount, false);
        for (int row = 0; row < rowCount; row++) {
            for (int source = 0; source < values.size(); source++) {
                Block block = values.get(source);
                if (block.isNull(row)) {
                    continue;
                }
                if (source == overflow) {
                    Overflow.forEachValue(VarcharType.VARCHAR.getSlice(block, row), append);
                } else {
                    append.accept(VarcharType.VARCHAR.getSlice(block, row));
                }
            }
            if (joined.size() > offsets[row]) {
                joined.reset(joined.size() - 1);
                Bitmap.set(valid, 0, row);
            }
            offsets[row + 1] = joined.size();
        }
        return new VariableWidthBlock(rowCount, joined.slice(), offsets, Optional.of(valid));
    }
}
