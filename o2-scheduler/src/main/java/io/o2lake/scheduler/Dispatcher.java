package io.o2lake.scheduler;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.airlift.log.Logger;
import io.o2lake.lake.Periodic;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Claims work from the catalog whenever it has a free thread, and keeps the leases of what is under way. */
final class Dispatcher<T> implements AutoCloseable {
    private static final Logger log = Logger.get(Dispatcher.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final String name;
    private final IntFunction<List<T>> claim;
    private final Function<T, CompletableFuture<?>> work;
    private final Semaphore free;
    private final Set<T> held = Collections.synchronizedSet(Sets.newIdentityHashSet());
    private final ExecutorService threads;
    private final Periodic renewing;
    private final Periodic claiming;
    private volatile boolean stopping;

    /** @param work frees its thread when it returns, and its lease when the result completes */
    Dispatcher(
            String name,
            int threadCount,
            Duration renewalInterval,
            IntFunction<List<T>> claim,
            Consumer<List<T>> renew,
            Function<T, CompletableFuture<?>> work) {
        this.name = name;
        this.claim = claim;
        this.work = work;
        this.free = new Semaphore(threadCount);
        this.threads = Executors.newCachedThreadPool(daemonThreadsNamed(name + "-%s"));
        this.renewing = new Periodic(name + "-leases", renewalInterval, () -> {
            List<T> claims = ImmutableList.copyOf(held);
            if (!claims.isEmpty()) {
                renew.accept(claims);
            }
        });
        this.claiming = new Periodic(name, POLL_INTERVAL, this::claimDue);
    }

    private void claimDue() {
        for (boolean more = true; more && !stopping; ) {
            if (Uninterruptibles.tryAcquireUninterruptibly(free, POLL_INTERVAL)) {
                free.release();
                int wanted = free.availablePermits();
                List<T> claims = claim.apply(wanted);
                claims.forEach(this::start);
                more = claims.size() == wanted;
            }
        }
    }

    private void start(T claimed) {
        free.acquireUninterruptibly();
        held.add(claimed);
        var _ = CompletableFuture.completedFuture(claimed)
                .thenComposeAsync(this::run, threads)
                .whenComplete((_, failure) -> {
                    held.remove(claimed);
                    if (failure != null && !stopping) {
                        log.warn(
                                "One of the %s is left until its lease ends: %s",
                                name, Throwables.getRootCause(failure));
                        log.debug(failure, "Its cause");
                    }
                });
    }

    private CompletableFuture<?> run(T claimed) {
        try {
            return work.apply(claimed);
        } finally {
            free.release();
        }
    }

    /** What does not end in a moment is taken over once its lease has ended. */
    @Override
    public void close() {
        stopping = true;
        claiming.close();
        threads.shutdown();
        var _ = Uninterruptibles.awaitTerminationUninterruptibly(threads, PATIENCE);
        renewing.close();
    }
}
