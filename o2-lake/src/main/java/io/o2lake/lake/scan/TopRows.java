package io.o2lake.lake.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.Rows;
import io.o2lake.lake.cache.Caches;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.lucene.util.LongHeap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first rows by time. It takes the most promising run first and stops at those that cannot beat what it has,
 * and it reads the other columns for the winning rows alone.
 */
public final class TopRows implements Walk.Visitor {
    private static final int MAX_REMEMBERED_ROWS = 256;

    private record Winner(long rank, long tieRank, Run run, int row) {}

    private record Wanted(List<Column> columns, IntArrayList rows) {}

    private static final Comparator<Winner> ORDER =
            Comparator.comparingLong(Winner::rank).thenComparingLong(Winner::tieRank);

    private final ScanContext context;
    private final Top top;
    private final PriorityQueue<Winner> winners = new PriorityQueue<>(ORDER.reversed());
    private volatile long worstRank = Long.MAX_VALUE;
    private volatile boolean visited;

    private TopRows(ScanContext context, Top top) {
        this.context = context;
        this.top = top;
    }

    /** Gives the winning rows in no particular order, as pages of the scan's columns. */
    public static CompletableFuture<List<Page>> find(
            ScanContext context, List<ScanPart> parts, Top top, ScanThreads threads, LongConsumer memory) {
        TopRows search = new TopRows(context, top);
        Queue<Unit> units = new PriorityQueue<>(Comparator.comparingLong(search::bestRank));
        parts.forEach(part -> units.add(context.unit(part)));
        Queue<Page> pages = new ConcurrentLinkedQueue<>();
        AtomicLong bytes = new AtomicLong();
        return ScanThreads.chain(
                threads.walk(units, search),
                () -> ScanThreads.chain(
                        search.readWinners(threads, page -> {
                            pages.add(page);
                            memory.accept(bytes.addAndGet(page.getRetainedSizeInBytes()));
                        }),
                        () -> CompletableFuture.completedFuture(List.copyOf(pages))));
    }

    private long bestRank(Unit unit) {
        return Math.min(top.time().rank(unit.minMicros()), top.time().rank(unit.maxMicros()));
    }

    @Override
    public boolean settle(Unit unit) {
        boolean beaten = bestRank(unit) > worstRank
                || (bestRank(unit) == worstRank && top.ties().isEmpty());
        context.stats().add(ScanStats.Count.ROWS_SKIPPED_BY_LIMIT, beaten ? unit.rowCount() : 0);
        return beaten;
    }

    @Override
    public boolean wantsHelp() {
        return visited;
    }

    @Override
    public void visit(Run run) throws IOException {
        int[] rows = run.filter().keepsAll()
                ? Run.toArray(run.select())
                : run.remembered(
                        run.filter(), int[].class, found -> 4L * found.length, () -> Run.toArray(run.select()));
        if (rows.length > 0) {
            long[] ranks = ranks(run, Column.TIMESTAMP, rows, top.time());
            long cut = Math.min(worstRank, nthLeast(ranks, top.count()));
            int[] kept = IntStream.range(0, rows.length)
                    .filter(index -> ranks[index] <= cut)
                    .toArray();
            int[] keptRows = Arrays.stream(kept).map(index -> rows[index]).toArray();
            long[] tieRanks = top.ties().isPresent() && kept.length > 0
                    ? ranks(run, Column.SEQUENCE, keptRows, top.ties().get())
                    : new long[kept.length];
            synchronized (winners) {
                for (int index = 0; index < kept.length; index++) {
                    winners.add(new Winner(ranks[kept[index]], tieRanks[index], run, keptRows[index]));
                    if (winners.size() > top.count()) {
                        winners.remove();
                    }
                }
                worstRank = winners.size() == top.count() ? winners.element().rank() : Long.MAX_VALUE;
            }
        }
        visited = true;
    }

    private static long[] ranks(Run run, Column column, int[] rows, Top.Direction direction) throws IOException {
        long[] ranks = new long[rows.length];
        Rows.Cursor cursor = rows.length <= MAX_REMEMBERED_ROWS
                ? Rows.cursor(
                        read(run, List.of(column), rows).getBlock(0),
                        IntStream.range(0, rows.length).toArray())
                : run.read(column, rows);
        for (int offset = 0; offset < rows.length; offset += RowSelector.BATCH_ROWS) {
            Blocks.copyBits(cursor.next(Math.min(RowSelector.BATCH_ROWS, rows.length - offset)), ranks, offset);
        }
        for (int index = 0; index < ranks.length; index++) {
            ranks[index] = direction.rank(ranks[index]);
        }
        return ranks;
    }

    private static long nthLeast(long[] values, int n) {
        LongHeap negated = new LongHeap(Math.min(n, values.length));
        for (long value : values) {
            negated.insertWithOverflow(~value);
        }
        return ~negated.top();
    }

    private CompletableFuture<@Nullable Void> readWinners(ScanThreads threads, Consumer<Page> output) {
        Map<Run, List<Winner>> byRun = winners.stream().collect(groupingBy(Winner::run));
        return threads.walk(new ArrayDeque<>(byRun.keySet()), new Walk.Visitor() {
            @Override
            public boolean settle(Unit unit) {
                return false;
            }

            @Override
            public void visit(Run run) throws IOException {
                output.accept(read(
                        run,
                        context.spec().columns(),
                        requireNonNull(byRun.get(run)).stream()
                                .mapToInt(Winner::row)
                                .sorted()
                                .toArray()));
            }
        });
    }

    /** A few rows cost a page of every column each, so a refreshed search keeps them. */
    private static Page read(Run run, List<Column> columns, int[] rows) throws IOException {
        Caches.Loader<Page> reading = () -> {
            Block[] blocks = new Block[columns.size()];
            for (int index = 0; index < blocks.length; index++) {
                blocks[index] = Blocks.detach(
                        columns.get(index).type(),
                        run.read(columns.get(index), rows).next(rows.length));
            }
            return new Page(rows.length, blocks);
        };
        return rows.length > MAX_REMEMBERED_ROWS
                ? reading.load()
                : run.remembered(
                        new Wanted(columns, IntArrayList.wrap(rows)),
                        Page.class,
                        Page::getRetainedSizeInBytes,
                        reading);
    }
}
