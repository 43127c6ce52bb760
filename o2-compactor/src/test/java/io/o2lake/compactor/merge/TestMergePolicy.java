package io.o2lake.compactor.merge;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays an hour's arrivals against the policy, and counts how often each row is written again. */
class TestMergePolicy {
    private static final long TARGET = 256 << 20;
    private static final int ROW_BYTES = 40;
    private static final int FOOTER_BYTES = 3000;
    private static final StreamName STREAM = new StreamName("default", "app");

    /** The most that any row of each file has been rewritten. */
    private final Map<FileList.Entry, Integer> files = new LinkedHashMap<>();

    private long arrivals;
    private long arrivedRows;
    private long rewrittenRows;
    private int mostFiles;

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 10_000, 131_072})
    void steadyArrivals(int rows) {
        for (int second = 0; second < 3600; second += 2) {
            arrive(rows);
            merge(false);
        }
        merge(true);
        assertRewrites(4.2, 5);
        assertSmallFiles(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void burstyArrivals(int seed) {
        Random random = new Random(seed);
        for (int burst = 0; burst < 100; burst++) {
            long rows = 1L << random.nextInt(18);
            for (int file = 1 << random.nextInt(6); file > 0; file--) {
                arrive(1 + random.nextLong(rows));
            }
            merge(false);
        }
        merge(true);
        assertRewrites(2.5, 7);
        assertSmallFiles(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 10_000, 100_000})
    void lateDataThatTricklesInLeavesTheHoursLargeFileAlone(int rows) {
        arrive(2_500_000);
        FileList.Entry large = Iterables.getOnlyElement(files.keySet());
        for (int late = 0; late < Math.min(1000, 1_000_000 / rows); late++) {
            arrive(rows);
            merge(true);
            assertSmallFiles(7);
        }
        assertThat(files).containsKey(large);
        // Only a file of under 256 kB is written again for each arrival.
        long lateRows = arrivedRows - large.file().records();
        assertThat(rewrittenRows)
                .isLessThan(5 * lateRows + (arrivals - 1) * Math.min(lateRows, (256 << 10) / ROW_BYTES));
    }

    @Test
    void aBacklogIsMergedInStepsOfBoundedWidth() {
        for (int file = 0; file < 3000; file++) {
            arrive(500);
        }
        mostFiles = 0;
        merge(true);
        assertRewrites(2, 2);
        assertThat(files).hasSize(1);
    }

    private void arrive(long rows) {
        files.put(file(arrivals++, rows), 0);
        arrivedRows += rows;
    }

    private static FileList.Entry file(long micros, long rows) {
        return new FileList.Entry(
                new LakeFile(
                        FileKey.create(STREAM, 0, ""), micros, micros, rows, 0, rows * ROW_BYTES, FOOTER_BYTES, ""),
                FileHealth.SOUND);
    }

    private void merge(boolean whole) {
        MergePolicy policy = new MergePolicy(TARGET);
        while (true) {
            List<List<FileList.Entry>> plan = policy.choose(List.copyOf(files.keySet()), whole);
            if (plan.isEmpty()) {
                break;
            }
            List<FileList.Entry> inputs = Iterables.getOnlyElement(plan);
            assertThat(inputs).hasSizeBetween(2, 256);
            long rows =
                    inputs.stream().mapToLong(input -> input.file().records()).sum();
            FileList.Entry output = file(inputs.getFirst().file().minMicros(), rows);
            assertThat(output.file().storedBytes()).isLessThanOrEqualTo(TARGET);
            files.put(output, 1 + inputs.stream().mapToInt(files::remove).max().orElseThrow());
            rewrittenRows += rows;
        }
        mostFiles = Math.max(mostFiles, smallFiles());
    }

    private int smallFiles() {
        return (int) files.keySet().stream()
                .filter(entry -> entry.file().storedBytes() <= TARGET / 2)
                .count();
    }

    private void assertSmallFiles(int most) {
        assertThat(smallFiles()).isLessThanOrEqualTo(most);
    }

    private void assertRewrites(double onAverage, int atMost) {

        assertThat((double) rewrittenRows / arrivedRows).isLessThanOrEqualTo(onAverage);
        assertThat(Collections.max(files.values())).isLessThanOrEqualTo(atMost);
        assertThat(mostFiles).as("small files at once").isLessThanOrEqualTo(24);
    }
}
