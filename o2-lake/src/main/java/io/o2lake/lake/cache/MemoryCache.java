package io.o2lake.lake.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.airlift.units.DataSize;
import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Values up to a total size, of which the least recently used go first. Safe for many threads. */
public final class MemoryCache implements Observed {
    // About what an entry and its key take.
    private static final int OVERHEAD_BYTES = 400;

    private record Entry(Object value, int bytes) {}

    private final LongAdder bytes = new LongAdder();
    private final Cache<Object, Entry> entries;

    MemoryCache(DataSize capacity) {
        entries = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .recordStats()
                .maximumWeight(capacity.toBytes())
                .<Object, Entry>weigher((_, entry) -> entry.bytes())
                .removalListener(
                        removed -> bytes.add(-requireNonNull(removed.getValue()).bytes()))
                .build();
    }

    /** Each caller that misses loads for itself, so that no query fails because another was cancelled. */
    public <T> T get(Object key, Class<T> type, ToLongFunction<T> size, Caches.Loader<T> loader) throws IOException {
        T value = find(key, type);
        if (value == null) {
            value = loader.load();
            put(key, value, size.applyAsLong(value));
        }
        return value;
    }

    public <T> @Nullable T find(Object key, Class<T> type) {
        Entry entry = entries.getIfPresent(key);
        return entry == null ? null : type.cast(entry.value());
    }

    public void put(Object key, Object value, long size) {
        Entry entry = new Entry(value, Ints.saturatedCast(size + OVERHEAD_BYTES));
        bytes.add(entry.bytes());
        entries.put(key, entry);
    }

    @Override
    public long hits() {
        return entries.stats().hitCount();
    }

    @Override
    public long misses() {
        return entries.stats().missCount();
    }

    @Override
    public long bytes() {
        return bytes.sum();
    }
}
