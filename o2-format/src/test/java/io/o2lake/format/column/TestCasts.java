package io.o2lake.format.column;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.format.Values;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class TestCasts {
    @ParameterizedTest
    @CsvSource({
        "12.0,12",
        "0.0,0",
        "-0.0,-0.0",
        "1e15,1000000000000000",
        "0.00001,0.00001",
        "-2.5,-2.5",
        "1e21,1.0E21",
        "1e-8,1.0E-8",
        "NaN,NaN",
        "-Infinity,-Infinity"
    })
    void printsDouble(double value, String text) {
        assertThat(Casts.toText(DOUBLE, Double.doubleToRawLongBits(value))).isEqualTo(text);
    }

    @Test
    void integerReadsTheSameWhateverTypesItPassedThrough() {
        Random random = new Random(5);
        List<Long> values = Stream.generate(() -> random.nextLong() >> random.nextInt(10, 64))
                .limit(5000)
                .toList();
        Block integers = Values.column(BIGINT, values).toBlock(values.size());
        List<String> expected = values.stream().map(String::valueOf).toList();
        assertThat(Values.of(VARCHAR, Casts.cast(integers, BIGINT, VARCHAR))).isEqualTo(expected);
        assertThat(Values.of(VARCHAR, Casts.cast(Casts.cast(integers, BIGINT, DOUBLE), DOUBLE, VARCHAR)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void everyWideningCanBeUndone(ColumnType type) {
        List<Object> values = Values.random(new Random(6), type, 1000, 1000, 0.2);
        Block block = Values.column(type, values).toBlock(values.size());
        for (ColumnType other : ColumnType.values()) {
            ColumnType wider = type.widen(other);
            assertThat(Values.of(type, Casts.cast(Casts.cast(block, type, wider), wider, type)))
                    .as("through %s", wider)
                    .isEqualTo(values);
        }
    }

    @ParameterizedTest
    @EnumSource
    void typeDoesNotDependOnTheOrderOfValues(ColumnType first) {
        for (ColumnType second : ColumnType.values()) {
            for (ColumnType third : ColumnType.values()) {
                assertThat(first.widen(second).widen(third))
                        .isEqualTo(third.widen(second).widen(first));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void bufferCopiesBlocksOneAfterAnother(ColumnType type) {
        Random random = new Random(7);
        List<Object> expected = new ArrayList<>();
        ColumnBuffer copy = new ColumnBuffer(type, 16);
        for (int distinct : new int[] {3, 300, 1}) {
            List<Object> values = Values.random(random, type, 300, distinct, 0.3);
            copy.setAll(
                    expected.size(), Values.column(type, values).toBlock(300).getRegion(10, 200));
            expected.addAll(values.subList(10, 210));
        }
        assertThat(Values.of(type, copy.toBlock(expected.size()))).isEqualTo(expected);
    }
}
