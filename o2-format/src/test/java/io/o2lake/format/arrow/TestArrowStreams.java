package io.o2lake.format.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.format.Values;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.Text;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestArrowStreams {
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 64, 65, 129, 8192})
    void bothReadersGiveTheValuesWritten(int rowCount) throws IOException {
        Random random = new Random(rowCount);
        Map<String, List<Object>> expected = new LinkedHashMap<>();
        Map<String, ColumnBuffer> columns = new LinkedHashMap<>();
        for (ColumnType type : ColumnType.values()) {
            for (int distinct : new int[] {1, 140, 600, rowCount}) {
                for (double nullShare : new double[] {0, 0.3, 0.95, 1}) {
                    String name = "列 %s %s %s".formatted(type, distinct, nullShare);
                    expected.put(name, Values.random(random, type, rowCount, distinct, nullShare));
                    columns.put(name, Values.column(type, expected.get(name)));
                }
            }
        }
        byte[] stream = ArrowEncoder.encode(columns, rowCount);

        Map<String, List<Object>> byLibrary = readWithLibrary(stream);
        ArrowBatch batch = new ArrowBatch(stream, 0);
        assertThat(byLibrary.keySet()).containsExactlyElementsOf(expected.keySet());
        expected.forEach((name, values) -> {
            assertThat(byLibrary.get(name)).as(name).isEqualTo(values);
            assertThat(Values.of(batch.columns().get(name), batch.column(name)))
                    .as(name)
                    .isEqualTo(values);
            ColumnType type = batch.columns().get(name);
            ColumnBuffer twice = new ColumnBuffer(type, 512);
            batch.copyTo(name, 0, twice);
            batch.copyTo(name, rowCount, twice);
            assertThat(Values.of(type, twice.toBlock(2 * rowCount)))
                    .as(name)
                    .containsExactlyElementsOf(Iterables.concat(values, values));
        });
    }

    @Test
    void widenedColumnIsValidArrow() throws IOException {
        ColumnBuffer column =
                Values.column(ColumnType.BIGINT, Arrays.asList(12L, null, 0.5, "x", true, "y".repeat(100_000)));
        assertThat(readWithLibrary(ArrowEncoder.encode(Map.of("v", column), 7)).get("v"))
                .containsExactly("12", null, "0.5", "x", "true", "y".repeat(100_000), null);
    }

    @Test
    void readsChosenRowsAndNumbersThem() throws IOException {
        ColumnBuffer column = Values.column(ColumnType.VARCHAR, Arrays.asList("a", "b", null, "d", "e"));
        ArrowBatch batch = new ArrowBatch(ArrowEncoder.encode(Map.of("v", column), 5), 100);
        int[] rows = {1, 2, 4};
        Rows.Cursor cursor = batch.read("v", rows);
        assertThat(Values.of(ColumnType.VARCHAR, cursor.next(2))).containsExactly("b", null);
        assertThat(Values.of(ColumnType.VARCHAR, cursor.next(1))).containsExactly("e");
        assertThat(Values.of(ColumnType.BIGINT, batch.read("_seq", rows).next(3)))
                .containsExactly(101L, 102L, 104L);
    }

    private static Map<String, List<Object>> readWithLibrary(byte[] stream) throws IOException {
        Map<String, List<Object>> columns = new LinkedHashMap<>();
        try (BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
                ValueVectorUtility.validateFull(vector);
                DictionaryEncoding encoding = vector.getField().getDictionary();
                List<Object> values = new ArrayList<>();
                for (int row = 0; row < vector.getValueCount(); row++) {
                    Object value = encoding == null || vector.isNull(row)
                            ? vector.getObject(row)
                            : reader.lookup(encoding.getId()).getVector().getObject((int)
                                    ((BaseIntVector) vector).getValueAsLong(row));
                    values.add(value instanceof Text text ? text.toString() : value);
                }
                columns.put(vector.getName(), values);
            }
            assertThat(reader.loadNextBatch()).isFalse();
        }
        return columns;
    }
}
