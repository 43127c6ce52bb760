package io.o2lake.ingester;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.KeyTree;

/** Keeps the keys of the streams that each parser thread has read lately, in bounded memory. Safe for many threads. */
final class KeyTrees {
    private static final long MAX_BYTES_A_THREAD = 8 << 20;
    private static final int OVERHEAD_BYTES = 512;

    private record Owner(long thread, StreamName stream) {}

    private final Cache<Owner, KeyTree> trees = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_BYTES_A_THREAD * Runtime.getRuntime().availableProcessors())
            .weigher((Owner _, KeyTree tree) -> OVERHEAD_BYTES + (int) tree.bytes())
            .build();

    KeyTree take(StreamName stream) {
        return requireNonNullElseGet(trees.asMap().remove(owner(stream)), KeyTree::new);
    }

    /** For a tree whose builders have all finished. */
    void giveBack(StreamName stream, KeyTree tree) {
        trees.put(owner(stream), tree);
    }

    private static Owner owner(StreamName stream) {
        return new Owner(Thread.currentThread().threadId(), stream);
    }
}
