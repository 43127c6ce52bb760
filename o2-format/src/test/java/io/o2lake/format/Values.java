package io.o2lake.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Converts between columns and plain Java values: Boolean, Long, Double, String or null. */
public final class Values {
    private Values() {}

    public static List<Object> of(ColumnType type, Block block) {
        List<Object> values = new ArrayList<>();
        for (int row = 0; row < block.getPositionCount(); row++) {
            values.add(type.sqlType().getObjectValue(block, row));
        }
        return values;
    }

    public static ColumnBuffer column(ColumnType type, List<?> values) {
        ColumnBuffer column = new ColumnBuffer(type, 512);
        fill(column, values);
        return column;
    }

    public static void fill(ColumnBuffer column, List<?> values) {
        for (int row = 0; row < values.size(); row++) {
            switch (values.get(row)) {
                case null -> {}
                case Boolean value -> column.setNumber(row, ColumnType.BOOLEAN, value ? 1 : 0);
                case Long value -> column.setNumber(row, ColumnType.ofInteger(value), value);
                case Double value -> column.setNumber(row, ColumnType.DOUBLE, Double.doubleToRawLongBits(value));
                case Object value -> {
                    byte[] text = ((String) value).getBytes(UTF_8);
                    column.setText(row, text, 0, text.length);
                }
            }
        }
    }

    /** Values in one of the shapes that encoders tell apart: few or many different ones; no, some or only nulls. */
    public static List<Object> random(Random random, ColumnType type, int count, int distinct, double nullShare) {
        List<Object> pool = Stream.generate(() -> random(random, type))
                .limit(Math.min(distinct, count))
                .toList();
        return IntStream.range(0, count)
                .mapToObj(row -> random.nextDouble() < nullShare
                        ? null
                        : pool.get(distinct >= count ? row : random.nextInt(distinct)))
                .toList();
    }

    private static Object random(Random random, ColumnType type) {
        boolean extreme = random.nextInt(20) == 0;
        return switch (type) {
            case BOOLEAN -> random.nextBoolean();
            case BIGINT ->
                extreme ? pick(random, 0L, 1L << 53, -(1L << 53)) : (Object) random.nextLong(-1000, 1_000_000);
            case WIDE_BIGINT -> extreme ? pick(random, Long.MIN_VALUE, Long.MAX_VALUE) : (Object) random.nextLong();
            case DOUBLE ->
                extreme
                        ? pick(
                                random,
                                Double.NaN,
                                -0.0,
                                0.0,
                                Double.POSITIVE_INFINITY,
                                Double.NEGATIVE_INFINITY,
                                Double.MIN_VALUE)
                        : (Object) random.nextGaussian();
            case VARCHAR ->
                extreme
                        ? pick(random, "", "\0", "größe 连接 😀", "é".repeat(100), "😀".repeat(40))
                        : Long.toString(random.nextLong(), 36);
        };
    }

    private static Object pick(Random random, Object... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
