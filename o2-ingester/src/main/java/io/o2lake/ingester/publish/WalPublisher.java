package io.o2lake.ingester.publish;

import com.google.common.util.concurrent.Striped;
import io.o2lake.catalog.Lease;
import io.o2lake.catalog.Wals;
import io.o2lake.ingester.memtable.StreamBuffer;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshBatch;
import io.o2lake.lake.publish.Publisher;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** Publishes the buffers of one WAL in bounded steps. Safe for many threads. */
public final class WalPublisher {
    private final Wals wals;
    private final Publisher publisher;
    private final Lease lease;
    private final long stepBytes;
    private final Striped<Lock> streamLocks = Striped.lock(256);

    public WalPublisher(Lake lake, Lease lease, long stepBytes) {
        this.wals = lake.catalog().wals();
        this.publisher = new Publisher(lake);
        this.lease = lease;
        this.stepBytes = stepBytes;
    }

    boolean hasFullStep(StreamBuffer stream) {
        return stream.hasFullStep(stepBytes);
    }

    /** Publishes the stream's oldest rows, if it has any. */
    void publishStep(StreamBuffer stream) throws IOException {
        Lock lock = streamLocks.get(stream.streamId());
        lock.lock();
        try {
            // The catalog knows better: an earlier attempt may have committed without our hearing of it.
            long watermark = wals.progress(lease.walId(), stream.streamId())
                    .orElseThrow(() -> new IOException("The catalog does not know of stream %s in WAL %s"
                            .formatted(stream.streamId(), lease.walId())))
                    .watermark()
                    .publishedThrough();
            stream.markPublished(watermark);
            List<FreshBatch> step = stream.nextStep(stepBytes);
            if (!step.isEmpty()) {
                stream.markPublished(publisher.publish(lease, stream.streamId(), watermark, step));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Publishes all that the stream holds now. Rows that arrive meanwhile do not prolong it. */
    void publishAll(StreamBuffer stream) throws IOException {
        for (long last = stream.lastSequence(); stream.publishedThrough() < last; ) {
            publishStep(stream);
        }
    }
}
