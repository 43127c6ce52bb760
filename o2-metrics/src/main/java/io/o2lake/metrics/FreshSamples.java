package io.o2lake.metrics;

import io.o2lake.catalog.Watermark;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.lake.cache.MemoryCache;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.fresh.FreshRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What this node has of one WAL's unpublished samples. It stays in the cache until the watermark moves, so that a query
 * fetches and gathers only the batches that came since the last. Safe for many threads.
 */
final class FreshSamples {
    /** Past this, each selector gathers its own metrics from the batches. */
    private static final long MAX_SHARED_BYTES = 96 << 20;

    private record Key(String walId, long streamId) {}

    /** The samples past a snapshot's watermark: up to {@code publishedThrough} in flush files, and the others here. */
    record View(
            long publishedThrough,
            List<FreshBatch> batches,
            @Nullable FreshShelves shared,
            int asOf) {
        static View published(long through) {
            return new View(through, List.of(), null, 0);
        }

        List<Shelf> find(BiPredicate<MetricId, SampleKind> wanted) throws IOException {
            if (shared != null) {
                return shared.find(asOf, wanted);
            }
            FreshShelves own = new FreshShelves();
            for (FreshBatch batch : batches) {
                own.add(batch, sample -> wanted.test(sample.metric(), sample.kind()));
            }
            return own.find(own.size(), wanted);
        }
    }

    private long after;
    private long through;
    private final List<FreshBatch> batches = new ArrayList<>();
    private long batchBytes;
    private @Nullable FreshShelves shared = new FreshShelves();

    private FreshSamples() {}

    /** @throws IOException if the ingester does not answer */
    static View read(MemoryCache cache, FreshRows ingesters, Watermark watermark) throws IOException {
        Key key = new Key(watermark.walId(), watermark.streamId());
        FreshSamples held = cache.get(key, FreshSamples.class, _ -> 0, FreshSamples::new);
        long reached = held.skipTo(watermark.publishedThrough());
        View view = null;
        for (long end = Long.MAX_VALUE; view == null; ) {
            // A sample needs no schema, so none is left out for its version.
            FreshRows.Reply reply = ingesters.read(
                    new Watermark(watermark.streamId(), watermark.walId(), watermark.ingester(), reached),
                    Integer.MAX_VALUE);
            end = Math.min(end, Math.max(reached, Math.max(reply.heldThrough(), reply.publishedThrough())));
            reached = held.add(reached, reply);
            view = held.viewThrough(end);
        }
        cache.put(key, held, held.bytes());
        return view;
    }

    /** Forgets all if some of it is published, and returns how far it reaches. */
    private synchronized long skipTo(long publishedThrough) {
        if (publishedThrough > after) {
            after = publishedThrough;
            through = publishedThrough;
            batches.clear();
            batchBytes = 0;
            shared = new FreshShelves();
        }
        return through;
    }

    /** Another query may have added some of these meanwhile, or forgotten those before them. */
    private synchronized long add(long asked, FreshRows.Reply reply) throws IOException {
        if (reply.publishedThrough() > through) {
            skipTo(reply.publishedThrough());
        }
        for (FreshBatch batch : asked > through ? List.<FreshBatch>of() : reply.batches()) {
            if (batch.firstSequence() > through) {
                if (shared != null) {
                    shared.add(batch, _ -> true);
                    shared = shared.bytes() > MAX_SHARED_BYTES ? null : shared;
                }
                batches.add(batch);
                batchBytes += batch.arrow().length;
                through = batch.lastSequence();
            }
        }
        return through;
    }

    private synchronized long bytes() {
        return batchBytes + (shared == null ? 0 : shared.bytes());
    }

    /** Null if it does not reach that far. */
    private synchronized @Nullable View viewThrough(long end) {
        if (through < end) {
            return null;
        }
        return shared == null
                ? new View(after, List.copyOf(batches), null, 0)
                : new View(after, List.of(), shared, shared.size());
    }
}
