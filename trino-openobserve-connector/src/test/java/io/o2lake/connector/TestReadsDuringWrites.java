package io.o2lake.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeQueries.Shared.class)
final class TestReadsDuringWrites {
    private interface Step {
        void run() throws IOException;
    }

    private static final int WRITERS = 3;
    private static final int ROWS_A_REQUEST = 5;
    private static final int ROUNDS = 40;
    private static final List<String> WIDENING_VALUES = List.of("1", "0.5", "\"text\"");

    private final LakeQueries queries;
    private final AtomicLongArray sent = new AtomicLongArray(WRITERS);
    private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);
    private volatile int round;
    private volatile int writtenRound;

    TestReadsDuringWrites(LakeQueries queries) {
        this.queries = queries;
    }

    @Test
    @Timeout(180)
    void testEveryAcknowledgedRowIsSeenOnce() throws Exception {
        IntStream.range(0, WRITERS).forEach(this::write);
        List<Future<?>> background = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            IntStream.range(0, WRITERS)
                    .forEach(writer -> background.add(threads.submit(repeat(() -> write(writer), 15))));
            background.add(threads.submit(repeat(queries.lake()::flush, 60)));
            try {
                for (int next = 0; next < ROUNDS; next++) {
                    round = next;
                    assertEachWritersRows();
                    assertCount("SELECT count(*) FROM busy");
                    assertCount("SELECT count(*) FROM busy WHERE match_all(_text, 'written')");
                }
            } finally {
                round = ROUNDS;
            }
        }
        for (Future<?> task : background) {
            task.get();
        }
        assertThat(queries.count("SELECT count(*) FROM busy")).isEqualTo(sum(acknowledged));
        assertThat(queries.lake().files("busy")).as("flushes during the reads").hasSizeGreaterThan(3);
    }

    private Callable<?> repeat(Step step, int pauseMillis) {
        return () -> {
            while (round < ROUNDS) {
                step.run();
                Thread.sleep(pauseMillis);
            }
            return null;
        };
    }

    /** Each round brings a new column, and widens the columns of the two rounds before it. */
    private void write(int writer) {
        int now = round;
        String changing = IntStream.range(0, WIDENING_VALUES.size())
                .mapToObj(age -> "\"c%s\":%s".formatted(now + WIDENING_VALUES.size() - age, WIDENING_VALUES.get(age)))
                .collect(joining(","));
        long first = sent.getAndAdd(writer, ROWS_A_REQUEST);
        queries.lake()
                .ingest(
                        "busy",
                        LongStream.range(first, first + ROWS_A_REQUEST)
                                .mapToObj(n -> "{\"writer\":%s,\"n\":%s,\"message\":\"written\",%s}"
                                        .formatted(writer, n, changing))
                                .collect(joining("\n")));
        acknowledged.addAndGet(writer, ROWS_A_REQUEST);
        writtenRound = now;
    }

    private void assertEachWritersRows() {
        long[] before = IntStream.range(0, WRITERS).mapToLong(acknowledged::get).toArray();
        // The last aggregate reads a column that is being widened under the query.
        List<List<Object>> rows = queries.rows(
                "SELECT count(*), count(DISTINCT n), count_if(n < element_at(ARRAY%s, writer + 1)), max(%s) FROM busy GROUP BY writer ORDER BY writer"
                        .formatted(Arrays.toString(before), "c" + (writtenRound + WIDENING_VALUES.size())));
        assertThat(rows).hasSize(WRITERS);
        for (int writer = 0; writer < WRITERS; writer++) {
            long count = (long) rows.get(writer).getFirst();
            assertThat(rows.get(writer).get(1)).as("distinct rows").isEqualTo(count);
            assertThat(rows.get(writer).get(2)).as("acknowledged rows").isEqualTo(before[writer]);
            assertThat(count % ROWS_A_REQUEST)
                    .as("rows of a request that is seen in part")
                    .isZero();
        }
    }

    private void assertCount(String sql) {
        long before = sum(acknowledged);
        long count = queries.count(sql);
        assertThat(count).as(sql).isBetween(before, sum(sent));
    }

    private static long sum(AtomicLongArray counts) {
        return IntStream.range(0, WRITERS).mapToLong(counts::get).sum();
    }
}
