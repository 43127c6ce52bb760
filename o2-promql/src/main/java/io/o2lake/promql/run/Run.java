package io.o2lake.promql.run;

import com.google.common.collect.Iterables;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.QueryException.Kind;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.SeriesSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One query's evaluation: its source, its threads, its limits and its notes. Any of its threads may call it. */
public final class Run {
    private static final int VALUES_PER_PART = 1 << 16;

    private final Query query;
    private final SeriesSource source;
    private final Limits limits;
    private final Executor helpers;
    private final int parallelism;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Notes notes = new Notes();
    private final AtomicLong held = new AtomicLong();
    private final long startNanos = System.nanoTime();
    private final long timeoutNanos;

    public Run(Query query, SeriesSource source, Limits limits, Executor helpers, int parallelism) {
        this.query = query;
        this.source = source;
        this.limits = limits;
        this.helpers = helpers;
        this.parallelism = parallelism;
        timeoutNanos = TimeUnit.NANOSECONDS.convert(limits.timeout());
    }

    public static QueryException error(String message) {
        return new QueryException(Kind.EXECUTION, message);
    }

    public Query query() {
        return query;
    }

    public SeriesSource source() {
        return source;
    }

    public Notes notes() {
        return notes;
    }

    /** Ends a query that is out of time, was cancelled, or has failed on another thread. */
    public void check() {
        if (System.nanoTime() - startNanos > timeoutNanos) {
            throw new QueryException(Kind.TIMEOUT, "query timed out in expression evaluation");
        }
        if (failure.get() != null || limits.cancelled().getAsBoolean()) {
            throw new QueryException(Kind.CANCELLED, "query was canceled in expression evaluation");
        }
    }

    /** Accounts for memory in units of a sample, which is eight bytes. A negative amount gives some back. */
    public void hold(long samples) {
        if (held.addAndGet(samples) > limits.maxSamples() && samples > 0) {
            throw new QueryException(
                    Kind.TOO_MANY_SAMPLES,
                    "query processing would load too many samples into memory in query execution: the limit is "
                            + limits.maxSamples());
        }
        limits.memory().accept(samples * Double.BYTES);
    }

    public static int weight(@Nullable Histogram histogram) {
        return histogram == null
                ? 0
                : 20 + histogram.positive().size() + histogram.negative().size();
    }

    /** Refuses a grid of which not even a few rows could be held. */
    public Grid grid(long startMillis, long endMillis, long stepMillis) {
        long steps = (endMillis - startMillis) / stepMillis + 1;
        long needed = steps > Integer.MAX_VALUE / 8 ? Long.MAX_VALUE / 2 : 8 * steps;
        hold(needed);
        hold(-needed);
        return new Grid(startMillis, stepMillis, (int) steps);
    }

    /** Gives a row that stays valid, and accounts for what it now holds. */
    public Row keep(Row row) {
        Row kept = row.detached();
        long weight = kept.weight();
        hold(weight - kept.charged);
        kept.charged = weight;
        return kept;
    }

    public void release(Row row) {
        hold(-row.charged);
        row.charged = 0;
    }

    public List<Row> collect(Rows rows) {
        return collect(rows, this::keep);
    }

    public <T> List<T> collect(Rows rows, Function<Row, T> convert) {
        return this.<List<T>>fold(rows, ArrayList::new, (list, row) -> list.add(convert.apply(row)), List::addAll);
    }

    /** Hands kept rows on, and lets go of each. */
    public Rows stream(Collection<Row> kept) {
        return produce(kept, kept.isEmpty() ? 1 : kept.iterator().next().steps(), (row, sink) -> {
            release(row);
            sink.accept(row);
        });
    }

    /** Rows that are made when they are read, from items that each cost about {@code size} values. */
    public <T> Rows produce(Collection<T> items, long size, BiConsumer<T, Consumer<Row>> producer) {
        List<Rows.Part> parts = new ArrayList<>();
        for (List<T> batch : Iterables.partition(items, (int) (1 + VALUES_PER_PART / (size + 16)))) {
            Deque<T> remaining = new ArrayDeque<>(batch);
            parts.add(sink -> {
                while (!remaining.isEmpty()) {
                    check();
                    producer.accept(remaining.remove(), row -> {
                        if (!row.isEmpty()) {
                            sink.accept(row);
                        }
                    });
                }
            });
        }
        return new Rows(parts);
    }

    /**
     * Reads the rows on all threads into states, and merges each into the one of the rows before. When memory runs short,
     * the threads take turns, so that having more of them does not take a query past its limit.
     */
    public <S> S fold(Rows rows, Supplier<S> start, BiConsumer<S, Row> add, BiConsumer<S, S> merge) {
        Lanes.Work<Rows.Part, S> work = (parts, awaitTurn) -> {
            S state = start.get();
            for (Rows.Part part : parts) {
                part.read(row -> {
                    if (held.get() > limits.maxSamples() / 4) {
                        awaitTurn.run();
                    }
                    add.accept(state, row);
                });
            }
            return state;
        };
        return new Lanes<>(rows.parts(), parallelism, work, merge, failure).run(helpers);
    }

    /** As {@link #fold}, over anything else. */
    public <T, S> S inParallel(List<T> items, Function<List<T>, S> work, BiConsumer<S, S> merge) {
        return new Lanes<T, S>(items, parallelism, (some, _) -> work.apply(some), merge, failure).run(helpers);
    }

    public static <T> List<T> concat(List<? extends List<T>> lists) {
        List<T> all = new ArrayList<>();
        lists.forEach(all::addAll);
        return all;
    }
}
