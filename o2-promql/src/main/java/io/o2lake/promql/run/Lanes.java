package io.o2lake.promql.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a list over threads, and merges what they make of it. Where the list is cut and the order of merging do not
 * depend on which threads are free, so neither does the last bit of a sum. The caller works too, and never waits for a
 * helper that has not started.
 */
final class Lanes<T, S> {
    /** More lanes even out the threads' work, but each has its own groups to merge. */
    private static final int LANES_PER_THREAD = 4;

    interface Work<T, S> {
        /** @param awaitTurn returns once all earlier lanes are merged */
        S apply(List<T> items, Runnable awaitTurn);
    }

    private final List<T> items;
    private final int parallelism;
    private final Work<T, S> work;
    private final BiConsumer<S, S> merge;
    private final AtomicReference<@Nullable Throwable> failure;
    private final int lanes;
    private final AtomicInteger claimed = new AtomicInteger();

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition progressed = lock.newCondition();
    /** Lanes that have finished before an earlier one. A lane that failed has no state. */
    private final Map<Integer, Optional<S>> waiting = new HashMap<>();

    private int merged;
    private @Nullable S total;

    /** @param failure the first of any lane, after which the others should stop */
    Lanes(
            List<T> items,
            int parallelism,
            Work<T, S> work,
            BiConsumer<S, S> merge,
            AtomicReference<@Nullable Throwable> failure) {
        this.items = items;
        this.parallelism = parallelism;
        this.work = work;
        this.merge = merge;
        this.failure = failure;
        lanes = Math.clamp(items.size(), 1, parallelism == 1 ? 1 : parallelism * LANES_PER_THREAD);
    }

    S run(Executor helpers) {
        try {
            for (int helper = 1; helper < Math.min(parallelism, lanes); helper++) {
                helpers.execute(this::workLanes);
            }
        } catch (RejectedExecutionException _) {
            // The caller does it all.
        }
        workLanes();
        awaitMerged(lanes);
        Throwable thrown = failure.get();
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
            throw new IllegalStateException(thrown);
        }
        return requireNonNull(total);
    }

    private void workLanes() {
        for (int next = claimed.getAndIncrement(); next < lanes; next = claimed.getAndIncrement()) {
            int lane = next;
            long size = items.size();
            List<T> own = items.subList((int) (size * lane / lanes), (int) (size * (lane + 1) / lanes));
            finish(lane, attempt(() -> work.apply(own, () -> awaitMerged(lane))));
        }
    }

    private Optional<S> attempt(Supplier<S> step) {
        try {
            return failure.get() == null ? Optional.of(step.get()) : Optional.empty();
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
            return Optional.empty();
        }
    }

    /** Merging as soon as it can keeps few states alive. */
    private void finish(int lane, Optional<S> state) {
        lock.lock();
        try {
            waiting.put(lane, state);
            for (; waiting.containsKey(merged); merged++) {
                waiting.remove(merged)
                        .ifPresent(
                                next -> total = attempt(() -> mergedWith(next)).orElse(null));
            }
            progressed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private S mergedWith(S next) {
        if (total == null) {
            return next;
        }
        merge.accept(total, next);
        return total;
    }

    private void awaitMerged(int count) {
        lock.lock();
        try {
            while (merged < count) {
                progressed.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }
}
