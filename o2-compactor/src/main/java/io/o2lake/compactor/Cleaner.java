package io.o2lake.compactor;

import com.google.common.collect.Comparators;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.Removals;
import io.o2lake.lake.Lake;
import io.o2lake.lake.publish.Insertion;
import io.o2lake.lake.recovery.Descriptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Applies retention, and deletes from the store what nothing needs any more. Any number may run at once. */
final class Cleaner {
    private static final int BATCH = 500;
    // Waiting out the whole grace would leave a full disk full, and ingest refused, for hours.
    private static final Duration FULL_DISK_GRACE = Duration.ofMinutes(1);

    private final Lake lake;
    private final Removals removals;
    private final CompactorConfig config;
    private final BooleanSupplier stopping;

    final LongAdder expiredFiles = new LongAdder();
    final LongAdder deletedFiles = new LongAdder();

    Cleaner(Lake lake, CompactorConfig config, BooleanSupplier stopping) {
        this.lake = lake;
        this.removals = lake.catalog().removals();
        this.config = config;
        this.stopping = stopping;
    }

    synchronized void run() throws IOException {
        expiredFiles.add(removals.expireByAge());
        expiredFiles.add(removals.expireBySize());
        try {
            new Descriptions(lake).catchUp();
            for (String statement :
                    lake.catalog().statements().over(config.getUploadTimeout().toJavaTime())) {
                Insertion.forget(lake, statement);
            }
            inBatches(() -> removals.unmarked(BATCH), this::mark);
        } finally {
            // Deleting goes on when writing fails, as on a full disk.
            inBatches(
                    () -> lake.catalog()
                            .publications()
                            .claimAbandoned(config.getUploadTimeout().toJavaTime(), BATCH),
                    this::deleteAbandoned);
            Duration grace = config.getDeleteGrace().toJavaTime();
            Duration wait = lake.store().hasRoomFor(0) ? grace : Comparators.min(grace, FULL_DISK_GRACE);
            inBatches(() -> removals.due(wait, BATCH), this::deleteRemoved);
        }
    }

    private interface Batch<T> {
        void process(List<T> items) throws IOException;
    }

    private <T> void inBatches(Supplier<List<T>> next, Batch<T> batch) throws IOException {
        for (List<T> items = next.get();
                !items.isEmpty() && !stopping.getAsBoolean();
                items = items.size() < BATCH ? List.of() : next.get()) {
            batch.process(items);
        }
    }

    private void mark(List<Removals.Removed> files) throws IOException {
        for (Removals.Removed file : files) {
            lake.store().put(file.key().markerKey(), new byte[0]);
        }
        removals.markAll(files);
    }

    /** One at a time: while the last file of a flush is in the store, all the others must be. */
    private void deleteAbandoned(List<FileKey> keys) throws IOException {
        for (FileKey key : keys) {
            lake.store().delete(List.of(key.dataKey(), key.sidecarKey()));
        }
        lake.catalog().publications().forget(keys);
    }

    /** An expired file goes after those that it replaced, and its marker after it, so that a recovery revives neither. */
    private void deleteRemoved(List<Removals.Removed> files) throws IOException {
        Predicate<Removals.Removed> expired =
                file -> file.kind() == Removals.Kind.EXPIRED || file.kind() == Removals.Kind.MARKED;
        for (Predicate<Removals.Removed> turn : List.of(expired.negate(), expired)) {
            lake.store()
                    .delete(files.stream()
                            .filter(turn)
                            .flatMap(file ->
                                    Stream.of(file.key().dataKey(), file.key().sidecarKey()))
                            .toList());
        }
        lake.store()
                .delete(files.stream()
                        .filter(file -> file.kind() != Removals.Kind.REPLACED)
                        .map(file -> file.key().markerKey())
                        .toList());
        removals.purge(files);
        deletedFiles.add(files.size());
    }
}
