package io.o2lake.lake.aggregate;

import com.google.common.collect.Iterables;
import io.airlift.slice.Slice;
import io.o2lake.format.column.ColumnType;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups of some rows: for each list of keys, each measure's state. For one thread at a time, unless only read. */
final class Partial {
    private static final int GROUP_BYTES = 120;
    private static final int VALUE_BYTES = 32;
    private static final int PAGE_ROWS = 4096;

    private final Aggregation aggregation;
    private final Map<List<@Nullable Object>, @Nullable Object[]> groups = new HashMap<>();
    private long bytes;

    Partial(Aggregation aggregation) {
        this.aggregation = aggregation;
    }

    /** Adds rows of which {@link Aggregation#followsFromSpan} holds. */
    void addSpan(long minMicros, long maxMicros, long rowCount) {
        add(
                Arrays.asList(aggregation.keys().stream()
                        .map(key -> key.bucket().floor(minMicros))
                        .toArray()),
                aggregation.measures().stream()
                        .map(measure -> switch (measure.kind()) {
                            case MIN -> minMicros;
                            case MAX -> maxMicros;
                            default -> rowCount;
                        })
                        .toArray());
    }

    void add(List<@Nullable Object> key, @Nullable Object[] states) {
        @Nullable Object[] known = groups.get(key);
        if (known == null) {
            groups.put(key, states.clone());
            bytes += GROUP_BYTES + size(key) + size(Arrays.asList(states));
            return;
        }
        for (int index = 0; index < known.length; index++) {
            Object combined = aggregation.measures().get(index).combine(known[index], states[index]);
            bytes += size(combined) - size(known[index]);
            known[index] = combined;
        }
    }

    private static long size(List<@Nullable Object> values) {
        long size = 0;
        for (Object value : values) {
            size += size(value);
        }
        return size;
    }

    private static long size(@Nullable Object value) {
        return VALUE_BYTES + (value instanceof Slice bytes ? bytes.getRetainedSize() : 0);
    }

    void addAll(Partial other) {
        other.groups.forEach(this::add);
    }

    long bytes() {
        return bytes;
    }

    List<Page> toPages() {
        if (aggregation.keys().isEmpty() && groups.isEmpty()) {
            add(
                    List.of(),
                    aggregation.measures().stream()
                            .<@Nullable Object>map(measure -> measure.kind() == Measure.Kind.COUNT ? 0L : null)
                            .toArray());
        }
        List<ColumnType> types = Stream.concat(
                        aggregation.keys().stream().map(key -> key.column().type()),
                        aggregation.measures().stream().map(Measure::type))
                .toList();
        List<Page> pages = new ArrayList<>();
        for (List<Map.Entry<List<@Nullable Object>, @Nullable Object[]>> rows :
                Iterables.partition(groups.entrySet(), PAGE_ROWS)) {
            Block[] blocks = new Block[types.size()];
            for (int channel = 0; channel < blocks.length; channel++) {
                Type type = types.get(channel).sqlType();
                BlockBuilder builder = type.createBlockBuilder(null, rows.size());
                int measure = channel - aggregation.keys().size();
                for (Map.Entry<List<@Nullable Object>, @Nullable Object[]> row : rows) {
                    Object value = measure < 0
                            ? row.getKey().get(channel)
                            : aggregation.measures().get(measure).result(row.getValue()[measure]);
                    TypeUtils.writeNativeValue(
                            type,
                            builder,
                            value != null && types.get(channel) == ColumnType.BOOLEAN
                                    ? (Object) value.equals(1L)
                                    : value);
                }
                blocks[channel] = builder.build();
            }
            pages.add(new Page(rows.size(), blocks));
        }
        return pages;
    }
}
