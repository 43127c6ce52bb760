package io.o2lake.catalog.access;

import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A node's copy of the {@link Roster}. While the catalog is away it stays as it was. Safe for many threads. */
public final class Directory {
    /** How often a node calls {@link #refresh}, and so how long a revoked secret may still work there. */
    public static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);

    private static final Duration RECHECK_DELAY = Duration.ofMillis(100);
    private static final Duration RECHECK_TIMEOUT = Duration.ofSeconds(2);

    public interface Source {
        /** Empty if that is still the current version. */
        Optional<Roster.Stored> loadUnless(long version);
    }

    public interface Listener {
        /** Called just after the change, and for one change at a time. */
        void changed(Roster before, Roster now);
    }

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final String rootName;
    private final Source source;
    private final AtomicReference<@Nullable CompletableFuture<Roster>> nextRecheck = new AtomicReference<>();
    private volatile Roster roster;

    public Directory(String rootName, Source source) {
        this.rootName = rootName;
        this.source = source;
        this.roster = new Roster(rootName, source.loadUnless(-1).orElse(new Roster.Stored(-1, List.of(), List.of())));
    }

    public Roster roster() {
        return roster;
    }

    /** Asks the catalog, and so may block. */
    public synchronized void refresh() {
        source.loadUnless(roster.version()).ifPresent(stored -> {
            Roster before = roster;
            roster = new Roster(rootName, stored);
            listeners.forEach(listener -> listener.changed(before, roster));
        });
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Leaves it to a later refresh if the catalog is away. */
    public void tryRefresh() {
        try {
            refresh();
        } catch (CatalogException e) {
            Logger.get(Directory.class).debug(e, "Going by the accounts that were last read");
        }
    }

    /** The roster after a refresh that starts a moment from now, which all who ask meanwhile share. Never blocks. */
    public CompletableFuture<Roster> recheck() {
        CompletableFuture<Roster> own = new CompletableFuture<>();
        CompletableFuture<Roster> shared = nextRecheck.compareAndExchange(null, own);
        if (shared != null) {
            return shared;
        }
        CompletableFuture.delayedExecutor(RECHECK_DELAY.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                .execute(() -> refreshFor(own));
        return own.completeOnTimeout(roster, RECHECK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void refreshFor(CompletableFuture<Roster> waiting) {
        // Only now, so that no more than one waits for a catalog that hangs.
        nextRecheck.set(null);
        tryRefresh();
        waiting.complete(roster);
    }
}
