package io.o2lake.ingester.wal;

import io.o2lake.catalog.StreamName;
import io.o2lake.lake.fresh.FreshBatch;

/** One batch of a request. The name is for when the catalog no longer knows the id. */
public record WalEntry(long streamId, StreamName stream, FreshBatch batch) {}
