package io.o2lake.format.parquet;

import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Orders the rows of a row group by kind of source (a service), text pattern, source (a pod) and time. Rows of one source share their labels
 * and rows of one pattern their words, so both all but vanish in compression, and a search finds its rows on few
 * pages.
 */
final class Clustering {
    private static final int SAMPLE_ROWS = 2048;
    private static final int MAX_CANDIDATES = 24;
    private static final int MIN_ROWS_A_VALUE = 16;

    /** A column that may name the source, with its values (from 1; 0 is null) in the sampled rows. */
    private record Candidate(ColumnBuffer column, int[] sample, double entropy) {}

    private Clustering() {}

    /** Whether a column is repetitive and complete enough to tell rows' sources. */
    static boolean mayNameSource(ColumnBuffer column, int rowCount, int chosenSoFar) {
        return chosenSoFar < MAX_CANDIDATES
                && column.type() == ColumnType.VARCHAR
                && column.texts().isDistinct()
                && column.valueCount() > 1
                && column.valueCount() <= rowCount / MIN_ROWS_A_VALUE
                && column.presentCount() >= rowCount / 2;
    }

    /** Lists the rows in the order in which to store them. Rows that tie stay as they came. */
    static int[] order(ColumnBuffer timestamps, Collection<ColumnBuffer> labels, int[] rowPatterns) {
        int rowCount = rowPatterns.length;
        int[] order = byTime(timestamps, rowCount);
        List<ColumnBuffer> sources = sourceColumns(labels, rowCount);
        order = sources.isEmpty() ? order : byValue(order, sources.getFirst());
        order = stablySorted(order, commonPatterns(rowPatterns));
        return sources.size() < 2 ? order : byValue(order, sources.getLast());
    }

    private static int[] byValue(int[] order, ColumnBuffer column) {
        int[] values = column.ids(order.length);
        Arrays.setAll(values, row -> values[row] + 1);
        return stablySorted(order, values);
    }

    private static int[] byTime(ColumnBuffer timestamps, int rowCount) {
        // A file's rows lie within one hour, which leaves room for the row number below the time.
        long[] keys = new long[rowCount];
        Arrays.setAll(keys, row -> (timestamps.number(row) - timestamps.number(0)) << 24 | row);
        Arrays.sort(keys);
        int[] order = new int[rowCount];
        Arrays.setAll(order, index -> (int) keys[index] & 0xFFFFFF);
        return order;
    }

    /** Patterns with few rows count as one, so that free text stays in time order. */
    private static int[] commonPatterns(int[] rowPatterns) {
        int[] counts = counts(rowPatterns);
        int[] common = new int[rowPatterns.length];
        Arrays.setAll(common, row -> counts[rowPatterns[row]] >= MIN_ROWS_A_VALUE ? rowPatterns[row] : 0);
        return common;
    }

    private static int[] stablySorted(int[] order, int[] keys) {
        int[] ends = counts(keys);
        Arrays.parallelPrefix(ends, Integer::sum);
        int[] sorted = new int[order.length];
        for (int index = order.length - 1; index >= 0; index--) {
            sorted[--ends[keys[order[index]]]] = order[index];
        }
        return sorted;
    }

    private static int[] counts(int[] keys) {
        int[] counts = new int[Arrays.stream(keys).max().orElse(0) + 1];
        for (int key : keys) {
            counts[key]++;
        }
        return counts;
    }

    /**
     * The source is the column that decides the most about the others, as a pod decides its namespace and node. The
     * result is that column and then a coarser one, which keeps like sources together.
     */
    private static List<ColumnBuffer> sourceColumns(Collection<ColumnBuffer> labels, int rowCount) {
        List<Candidate> candidates =
                labels.stream().map(column -> sample(column, rowCount)).toList();
        List<ColumnBuffer> keys = new ArrayList<>();
        while (!candidates.isEmpty() && keys.size() < 2) {
            List<Candidate> pool = candidates;
            Candidate best = Collections.max(
                    pool,
                    Comparator.comparingDouble(candidate -> decidedBy(candidate, pool).stream()
                            .mapToDouble(Candidate::entropy)
                            .sum()));
            keys.add(best.column());
            candidates = decidedBy(best, pool).stream()
                    .filter(other -> other.entropy() < best.entropy() * 0.9)
                    .toList();
        }
        return keys;
    }

    private static Candidate sample(ColumnBuffer column, int rowCount) {
        int[] sample = new int[Math.min(rowCount, SAMPLE_ROWS)];
        Arrays.setAll(sample, index -> column.id((int) ((long) index * rowCount / sample.length)) + 1);
        double entropy = 0;
        for (int count : counts(sample)) {
            entropy += count == 0 ? 0 : count * Math.log((double) sample.length / count);
        }
        return new Candidate(column, sample, entropy);
    }

    private static List<Candidate> decidedBy(Candidate source, List<Candidate> candidates) {
        return candidates.stream().filter(other -> decides(source, other)).toList();
    }

    private static boolean decides(Candidate source, Candidate other) {
        int[] seen = new int[source.column().valueCount() + 1];
        int repeats = 0;
        int changes = 0;
        for (int index = 0; index < source.sample().length; index++) {
            int before = seen[source.sample()[index]];
            int now = other.sample()[index] + 1;
            repeats += before == 0 ? 0 : 1;
            changes += before == 0 || before == now ? 0 : 1;
            seen[source.sample()[index]] = now;
        }
        return changes * 50 <= repeats;
    }
}
