package io.o2lake.lake.aggregate;

import static java.util.Objects.requireNonNull;

import io.o2lake.format.column.Rows;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Run;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aggregates chosen rows of one run from their values. Keys are numbers until the end, so no row costs an object. */
final class RunGroups {
    private static final int BATCH_ROWS = 4096;

    /** Numbers the pairs of a group by the earlier keys and a value of the next key. */
    private static final class Level {
        final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap();
        final LongArrayList pairs = new LongArrayList();

        void refine(int[] groups, int[] values, int rowCount) {
            long last = -1;
            int number = 0;
            for (int row = 0; row < rowCount; row++) {
                long pair = (long) groups[row] << 32 | values[row];
                if (pair != last) {
                    last = pair;
                    number = numbers.getOrDefault(pair, pairs.size());
                    if (number == pairs.size()) {
                        numbers.put(pair, number);
                        pairs.add(pair);
                    }
                }
                groups[row] = number;
            }
        }
    }

    private final Aggregation aggregation;
    private final List<KeyNumbers> keys;
    private final List<Level> levels;
    private final List<Accumulator> accumulators;

    private RunGroups(Aggregation aggregation) {
        this.aggregation = aggregation;
        this.keys = aggregation.keys().stream().map(KeyNumbers::new).toList();
        this.levels = keys.stream().map(_ -> new Level()).toList();
        this.accumulators =
                aggregation.measures().stream().map(Accumulator::new).toList();
    }

    /** There is at least one row. */
    static Partial of(Aggregation aggregation, Run run, int[] rows) throws IOException {
        RunGroups groups = new RunGroups(aggregation);
        Map<Column, Rows.Cursor> cursors = new HashMap<>();
        for (Column column : Stream.concat(
                        aggregation.keys().stream().map(GroupKey::column),
                        aggregation.measures().stream()
                                .filter(measure -> !measure.equals(Measure.ROW_COUNT))
                                .map(Measure::column))
                .distinct()
                .toList()) {
            cursors.put(column, run.read(column, rows));
        }
        for (int offset = 0; offset < rows.length; offset += BATCH_ROWS) {
            int count = Math.min(BATCH_ROWS, rows.length - offset);
            Map<Column, Block> blocks = new HashMap<>();
            for (Map.Entry<Column, Rows.Cursor> cursor : cursors.entrySet()) {
                blocks.put(cursor.getKey(), cursor.getValue().next(count));
            }
            groups.add(blocks, count);
        }
        return groups.toPartial();
    }

    private int groupCount() {
        return levels.isEmpty() ? 1 : levels.getLast().pairs.size();
    }

    private void add(Map<Column, Block> blocks, int rowCount) {
        int[] groups = new int[rowCount];
        int[] values = new int[rowCount];
        for (int index = 0; index < keys.size(); index++) {
            keys.get(index)
                    .assign(
                            requireNonNull(
                                    blocks.get(aggregation.keys().get(index).column())),
                            values);
            levels.get(index).refine(groups, values, rowCount);
        }
        for (int index = 0; index < accumulators.size(); index++) {
            Measure measure = aggregation.measures().get(index);
            accumulators
                    .get(index)
                    .add(
                            measure.equals(Measure.ROW_COUNT) ? null : blocks.get(measure.column()),
                            groups,
                            rowCount,
                            groupCount());
        }
    }

    private Partial toPartial() {
        Partial partial = new Partial(aggregation);
        for (int group = 0; group < groupCount(); group++) {
            @Nullable Object[] key = new Object[keys.size()];
            for (int index = key.length - 1, number = group; index >= 0; index--) {
                long pair = levels.get(index).pairs.getLong(number);
                key[index] = keys.get(index).value((int) pair);
                number = (int) (pair >>> 32);
            }
            @Nullable Object[] states = new Object[accumulators.size()];
            for (int index = 0; index < states.length; index++) {
                states[index] = accumulators.get(index).state(group);
            }
            partial.add(Arrays.asList(key), states);
        }
        return partial;
    }
}
