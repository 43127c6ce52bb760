package io.o2lake.lake.scan;

import com.google.common.collect.Iterables;
import com.google.common.collect.MapMaker;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.Rows;
import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextCondition;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.util.FixedBitSet;

/** Finds the rows that pass a filter, cheapest means first: bounds, the sidecar, and only then values. Safe for many threads. */
public final class RowSelector {
    static final int BATCH_ROWS = 4096;

    private final ScanStats stats;
    // By identity, as a long list of values is slow to hash.
    private final Map<Filter, ValueTest> domainTests = new MapMaker().weakKeys().makeMap();
    private final Map<TextTest, TextCondition> conditions = new ConcurrentHashMap<>();

    RowSelector(ScanStats stats) {
        this.stats = stats;
    }

    FixedBitSet select(Filter filter, ColumnReader reader, RowIndex index) throws IOException {
        FixedBitSet rows = new FixedBitSet(reader.rows().rowCount());
        rows.set(0, rows.length());
        if (!filter.keepsAll()) {
            Pass pass = new Pass(reader, index);
            List<Filter> operands = filter instanceof Filter.And(List<Filter> all) ? all : List.of(filter);
            pass.narrowByValues(operands, rows);
            int afterValueIndex = rows.cardinality();
            pass.narrowByText(operands, rows);
            int afterTextIndex = rows.cardinality();
            pass.retain(filter, rows);
            stats.add(ScanStats.Count.ROWS_REMOVED_BY_VALUE_INDEX, rows.length() - afterValueIndex);
            stats.add(ScanStats.Count.ROWS_REMOVED_BY_TEXT_INDEX, afterValueIndex - afterTextIndex);
            stats.add(ScanStats.Count.ROWS_REMOVED_BY_VALUES, afterTextIndex - rows.cardinality());
        }
        return rows;
    }

    private TextCondition condition(Filter.Matches filter) {
        return conditions.computeIfAbsent(filter.test(), TextTest::compile);
    }

    /** The selection from one run of rows. */
    private final class Pass {
        private final ColumnReader reader;
        private final RowIndex index;
        private final Map<TextTest, Optional<TextSearch.Candidates>> searches = new HashMap<>();
        private final IdentityHashMap<Filter, Long> lookups = new IdentityHashMap<>();

        Pass(ColumnReader reader, RowIndex index) {
            this.reader = reader;
            this.index = index;
        }

        /** Clears the rows that do not pass. */
        void retain(Filter filter, FixedBitSet rows) throws IOException {
            if (rows.scanIsEmpty()) {
                return;
            }
            switch (filter) {
                case Filter.And(List<Filter> operands) -> retainAll(operands, rows);
                case Filter.Or(List<Filter> operands) -> retainAny(operands, rows);
                case Filter.In in -> {
                    narrow(in, rows);
                    retainPassing(in.column(), domainTests.computeIfAbsent(in, _ -> DomainTest.of(in)), rows);
                }
                case Filter.Matches matches -> retainMatching(matches, rows);
            }
        }

        private void retainAll(List<Filter> operands, FixedBitSet rows) throws IOException {
            narrowByValues(operands, rows);
            narrowByText(operands, rows);
            for (Filter operand : operands) {
                retain(operand, rows);
            }
        }

        void narrowByValues(List<Filter> operands, FixedBitSet rows) {
            Iterables.filter(operands, Filter.In.class).forEach(in -> narrow(in, rows));
        }

        void narrowByText(List<Filter> operands, FixedBitSet rows) {
            for (Filter.Matches matches : Iterables.filter(operands, Filter.Matches.class)) {
                if (!matches.negated() && !rows.scanIsEmpty()) {
                    search(matches).ifPresent(candidates -> rows.and(candidates.possible()));
                }
            }
        }

        /** Clears the blocks that a bloom filter or value index rules out. */
        private void narrow(Filter.In in, FixedBitSet rows) {
            if (!in.domain().isNullAllowed() && !rows.scanIsEmpty()) {
                RowGroupLimits.retainBlocks(
                        rows,
                        lookups.computeIfAbsent(
                                in,
                                _ -> in.listedValues()
                                        .map(values ->
                                                index.blocksWithAny(in.column().name(), values))
                                        .orElse(RowIndex.ALL_BLOCKS)));
            }
        }

        private void retainAny(List<Filter> operands, FixedBitSet rows) throws IOException {
            FixedBitSet failing = rows.clone();
            for (Filter operand : operands) {
                FixedBitSet passing = failing.clone();
                retain(operand, passing);
                failing.andNot(passing);
            }
            rows.andNot(failing);
        }

        private void retainMatching(Filter.Matches filter, FixedBitSet rows) throws IOException {
            TextCondition condition = condition(filter);
            Optional<TextSearch.Candidates> candidates = search(filter);
            // The index is of all text together, so it is certain only about a column that is all the text there is.
            Optional<FixedBitSet> certain = candidates
                    .filter(_ -> filter.column().equals(Column.TEXT)
                            || reader.textSources().size() == 1)
                    .map(TextSearch.Candidates::certain);
            FixedBitSet matching = rows.clone();
            candidates.ifPresent(known -> matching.and(known.possible()));
            certain.ifPresent(matching::andNot);
            retainPassing(
                    filter.column(),
                    (values, position) -> !values.isNull(position)
                            && condition.matches(((VariableWidthBlock) values).getSlice(position)),
                    matching);
            certain.ifPresent(matching::or);
            if (!filter.negated()) {
                rows.and(matching);
                return;
            }
            rows.andNot(matching);
            if (!filter.test().isNeverNull() && reader.bounds(filter.column()).isNullAllowed()) {
                retainPassing(filter.column(), (values, position) -> !values.isNull(position), rows);
            }
        }

        private Optional<TextSearch.Candidates> search(Filter.Matches filter) {
            List<String> sources = reader.textSources();
            String column = filter.column().name();
            // Of _all, only the values are indexed.
            boolean indexed = filter.column().equals(Column.TEXT)
                    || (sources.contains(column) && !column.equals(OwnColumns.OVERFLOW));
            return indexed
                    ? searches.computeIfAbsent(filter.test(), _ -> index.search(condition(filter), sources))
                    : Optional.empty();
        }

        private void retainPassing(Column column, ValueTest test, FixedBitSet rows) throws IOException {
            int[] candidates = Run.toArray(rows);
            if (candidates.length == 0) {
                return;
            }
            Rows.Cursor cursor = reader.read(column, candidates);
            for (int offset = 0; offset < candidates.length; offset += BATCH_ROWS) {
                Block block = cursor.next(Math.min(BATCH_ROWS, candidates.length - offset));
                ValueBlock values = block.getUnderlyingValueBlock();
                // A small dictionary's entries are each decided once: 1 passes, -1 fails.
                byte[] decided = !(block instanceof ValueBlock) && values.getPositionCount() < 2 * BATCH_ROWS
                        ? new byte[values.getPositionCount()]
                        : null;
                for (int row = 0; row < block.getPositionCount(); row++) {
                    int position = block.getUnderlyingValuePosition(row);
                    if (decided != null && decided[position] == 0) {
                        decided[position] = (byte) (test.test(values, position) ? 1 : -1);
                    }
                    if (decided == null ? !test.test(values, position) : decided[position] < 0) {
                        rows.clear(candidates[offset + row]);
                    }
                }
            }
        }
    }
}
