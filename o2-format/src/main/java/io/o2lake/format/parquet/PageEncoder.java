package io.o2lake.format.parquet;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;

import io.airlift.slice.SliceOutput;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.TextTable;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.jspecify.annotations.Nullable;

/** Chooses a column chunk's encoding, and encodes its pages straight from value ids. */
final class PageEncoder {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final int MIN_ROWS_AN_ENTRY = 4;
    // A trace id recurs a few times too, but not in the next hour.
    private static final int MIN_ROWS_A_LABEL = 16;
    private static final int SLAB_BYTES = 4096;
    private static final int PAGE_BYTES = 1 << 20;

    private final ColumnBuffer column;
    private final Encoding encoding;
    private final LongArrayList numberEntries = new LongArrayList();
    // The dictionary entry of each number. A text's entry is its id.
    private int @Nullable [] entries;

    PageEncoder(ColumnBuffer column, boolean ascends) {
        this.column = column;
        this.encoding = switch (column.type()) {
            case BOOLEAN -> Encoding.PLAIN;
            case BIGINT, WIDE_BIGINT ->
                !ascends && findNumberEntries() ? Encoding.RLE_DICTIONARY : Encoding.DELTA_BINARY_PACKED;
            case DOUBLE -> findNumberEntries() ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
            case VARCHAR -> textsRepeat() ? Encoding.RLE_DICTIONARY : Encoding.DELTA_LENGTH_BYTE_ARRAY;
        };
    }

    private boolean textsRepeat() {
        TextTable texts = column.texts();
        return texts.isDistinct()
                && texts.size() > 0
                && texts.size() * 2 <= column.presentCount()
                && texts.start(texts.size()) <= MAX_DICTIONARY_BYTES;
    }

    private boolean findNumberEntries() {
        Long2IntOpenHashMap known = new Long2IntOpenHashMap();
        known.defaultReturnValue(-1);
        int[] found = new int[column.valueCount()];
        for (int id = 0; id < found.length; id++) {
            found[id] = known.putIfAbsent(column.number(id), known.size());
            if (found[id] < 0) {
                found[id] = numberEntries.size();
                numberEntries.add(column.number(id));
                if (numberEntries.size() > found.length / MIN_ROWS_AN_ENTRY) {
                    return false;
                }
            }
        }
        entries = found;
        return found.length > 0;
    }

    Encoding encoding() {
        return encoding;
    }

    DistinctCount distinctCount() {
        return column.type() == ColumnType.BOOLEAN
                ? new DistinctCount(2, true)
                : new DistinctCount(
                        dictionarySize(),
                        encoding == Encoding.RLE_DICTIONARY
                                && dictionarySize() * MIN_ROWS_A_LABEL <= column.presentCount());
    }

    int dictionarySize() {
        return entries == null ? column.valueCount() : numberEntries.size();
    }

    void writeDictionary(SliceOutput out) {
        TextTable texts = column.texts();
        for (int entry = 0; entry < dictionarySize(); entry++) {
            if (entries == null) {
                out.appendInt(texts.length(entry)).appendBytes(texts.bytes(), texts.start(entry), texts.length(entry));
            } else {
                out.writeLong(numberEntries.getLong(entry));
            }
        }
    }

    void writeValues(int[] ids, SliceOutput out) throws IOException {
        if (encoding == Encoding.RLE_DICTIONARY) {
            writeEntries(ids, out);
        } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
            writeTexts(ids, out);
        } else if (encoding == Encoding.DELTA_BINARY_PACKED) {
            try (ValuesWriter deltas = new DeltaBinaryPackingValuesWriterForLong(SLAB_BYTES, PAGE_BYTES, HEAP)) {
                for (int id : ids) {
                    deltas.writeLong(column.number(id));
                }
                deltas.getBytes().writeAllTo(out);
            }
        } else if (column.type() == ColumnType.BOOLEAN) {
            try (ValuesWriter booleans = new BooleanPlainValuesWriter()) {
                for (int id : ids) {
                    booleans.writeBoolean(column.number(id) != 0);
                }
                booleans.getBytes().writeAllTo(out);
            }
        } else {
            for (int id : ids) {
                out.writeLong(column.number(id));
            }
        }
    }

    private void writeEntries(int[] ids, SliceOutput out) throws IOException {
        // Widths that fill whole bytes let zstd see how often each entry occurs.
        int width = 1;
        while (1L << width < dictionarySize()) {
            width *= 2;
        }
        try (RunLengthBitPackingHybridEncoder packed =
                new RunLengthBitPackingHybridEncoder(width, SLAB_BYTES, PAGE_BYTES, HEAP)) {
            for (int id : ids) {
                packed.writeInt(entries == null ? id : entries[id]);
            }
            packed.toBytes().writeAllTo(out.appendByte(width));
        }
    }

    private void writeTexts(int[] ids, SliceOutput out) throws IOException {
        TextTable texts = column.texts();
        try (ValuesWriter lengths = new DeltaBinaryPackingValuesWriterForInteger(SLAB_BYTES, PAGE_BYTES, HEAP)) {
            for (int id : ids) {
                lengths.writeInteger(texts.length(id));
            }
            lengths.getBytes().writeAllTo(out);
        }
        for (int id : ids) {
            out.writeBytes(texts.bytes(), texts.start(id), texts.length(id));
        }
    }
}
