package io.o2lake.lake.scan;

import com.google.common.collect.Iterables;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.column.Rows;
import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextQuery;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.util.FixedBitSet;

/** Finds the rows that pass a filter, cheapest means first: bounds, the sidecar, and only then values. */
final class RowSelector {
    static final int BATCH_ROWS = 4096;

    private final IdentityHashMap<Filter, ValueTest> domainTests = new IdentityHashMap<>();
    private final Map<String, TextQuery> queries = new HashMap<>();

    int[] select(Filter filter, ColumnReader reader, RowIndex index) throws IOException {
        FixedBitSet rows = new FixedBitSet(reader.rows().rowCount());
        rows.set(0, rows.length());
        new Pass(reader, index).retain(filter, rows);
        return toArray(rows);
    }

    private static int[] toArray(FixedBitSet rows) {
        int[] array = new int[rows.cardinality()];
        rows.intoArray(0, rows.length(), 0, array);
        return array;
    }

    private TextQuery query(Filter.Matches filter) {
        return queries.computeIfAbsent(filter.query(), TextQuery::new);
    }

    /** The selection from one run of rows. */
    private final class Pass {
        private final ColumnReader reader;
        private final RowIndex index;
        private final Map<String, Optional<TextSearch.Candidates>> searches = new HashMap<>();
        private final IdentityHashMap<Filter, Long> lookups = new IdentityHashMap<>();

        Pass(ColumnReader reader, RowIndex index) {
            this.reader = reader;
            this.index = index;
        }

        /** Clears the rows that do not pass. */
        void retain(Filter filter, FixedBitSet rows) throws IOException {
            Filter.Verdict verdict = rows.scanIsEmpty() ? Filter.Verdict.NONE : filter.judge(reader::bounds);
            if (verdict == Filter.Verdict.NONE) {
                rows.clear();
            }
            if (verdict != Filter.Verdict.SOME) {
                return;
            }
            switch (filter) {
                case Filter.And(List<Filter> operands) -> retainAll(operands, rows);
                case Filter.Or(List<Filter> operands) -> retainAny(operands, rows);
                case Filter.In in -> {
                    narrow(in, rows);
                    retainPassing(
                            in.column(),
                            domainTests.computeIfAbsent(
                                    in, _ -> DomainTest.of(in.column().type(), in.domain())),
                            rows);
                }
                case Filter.Matches matches -> retainMatching(matches, rows);
            }
        }

        private void retainAll(List<Filter> operands, FixedBitSet rows) throws IOException {
            for (Filter.In in : Iterables.filter(operands, Filter.In.class)) {
                narrow(in, rows);
            }
            for (Filter operand : operands) {
                if (operand instanceof Filter.Matches matches && !matches.negated() && !rows.scanIsEmpty()) {
                    search(matches).ifPresent(candidates -> rows.and(candidates.possible()));
                }
            }
            for (Filter operand : operands) {
                retain(operand, rows);
            }
        }

        /** Clears the blocks that a bloom filter or value index rules out. */
        private void narrow(Filter.In in, FixedBitSet rows) {
            if (reader.settings().indexesValues(in.column().name())
                    && !in.domain().isNullAllowed()
                    && !rows.scanIsEmpty()) {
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
            TextQuery query = query(filter);
            Optional<TextSearch.Candidates> candidates = search(filter);
            FixedBitSet matching = rows.clone();
            candidates.ifPresent(known -> {
                matching.and(known.possible());
                matching.andNot(known.certain());
            });
            retainPassing(
                    filter.column(),
                    (values, position) ->
                            !values.isNull(position) && query.matches(((VariableWidthBlock) values).getSlice(position)),
                    matching);
            candidates.ifPresent(known -> matching.or(known.certain()));
            if (filter.negated()) {
                rows.andNot(matching);
            } else {
                rows.and(matching);
            }
        }

        private Optional<TextSearch.Candidates> search(Filter.Matches filter) {
            List<String> sources = reader.textSources();
            boolean searchesText = filter.column().equals(Column.TEXT)
                    || (sources.equals(List.of(filter.column().name()))
                            && !filter.column().name().equals(OwnColumns.OVERFLOW));
            return searchesText
                    ? searches.computeIfAbsent(filter.query(), _ -> index.search(query(filter), sources))
                    : Optional.empty();
        }

        private void retainPassing(Column column, ValueTest test, FixedBitSet rows) throws IOException {
            int[] candidates = toArray(rows);
            if (candidates.length == 0) {
                return;
            }
            Rows.Cursor cursor = reader.read(column, candidates);
            for (int offset = 0; offset < candidates.length; offset += BATCH_ROWS) {
                Block block = cursor.next(Math.min(BATCH_ROWS, candidates.length - offset));
                ValueBlock values = block.getUnderlyingValueBlock();
                // A small dictionary's entries are each decided once: 1 passes, -1 fails.
                byte[] decided = values.getPositionCount() < block.getPositionCount()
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
