package io.o2lake.lake.erase;

import com.google.common.collect.Maps;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.catalog.Json;
import io.o2lake.lake.scan.Column;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Rows of published files, as {@link Column#PLACE} names them. For one thread at a time. */
public final class Places {
    private static final JsonCodec<Map<String, byte[]>> CODEC = Json.compact().mapJsonCodec(String.class, byte[].class);

    private final Map<String, RoaringBitmap> byFile = new TreeMap<>();

    /** Takes a block of that column. */
    public void addAll(Block places) {
        List<Block> fields = RowBlock.getRowFieldsFromBlock(places);
        Slice file = Slices.EMPTY_SLICE;
        RoaringBitmap rows = new RoaringBitmap();
        for (int row = 0; row < places.getPositionCount(); row++) {
            Slice next = VarcharType.VARCHAR.getSlice(fields.get(0), row);
            if (!next.equals(file)) {
                file = next;
                rows = in(file.toStringUtf8());
            }
            rows.add(Math.toIntExact(BigintType.BIGINT.getLong(fields.get(1), row)));
        }
    }

    /** Takes what another's {@link #encode} gave. */
    public void addAll(Slice encoded) throws IOException {
        for (Map.Entry<String, byte[]> file : CODEC.fromJson(encoded.getBytes()).entrySet()) {
            RoaringBitmap rows = new RoaringBitmap();
            rows.deserialize(ByteBuffer.wrap(file.getValue()));
            in(file.getKey()).or(rows);
        }
    }

    private RoaringBitmap in(String file) {
        return byFile.computeIfAbsent(file, _ -> new RoaringBitmap());
    }

    public Slice encode() {
        return Slices.wrappedBuffer(CODEC.toJsonBytes(Maps.transformValues(byFile, rows -> {
            rows.runOptimize();
            ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
            rows.serialize(bytes);
            return bytes.array();
        })));
    }

    /** The keys of the data files. */
    Set<String> files() {
        return byFile.keySet();
    }

    long count(String file) {
        return in(file).getLongCardinality();
    }

    /** The rows of a row group that are not among these. */
    int[] others(String file, int rowGroup, int rowCount) {
        RoaringBitmap rows = in(file);
        return IntStream.range(0, rowCount)
                .filter(row -> !rows.contains(Column.place(rowGroup, row)))
                .toArray();
    }
}
