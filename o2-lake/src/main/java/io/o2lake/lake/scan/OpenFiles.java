package io.o2lake.lake.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import io.airlift.units.DataSize;
import io.o2lake.format.RangeReader;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.sidecar.PatternIndex;
import io.o2lake.format.sidecar.Sidecar;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/** Keeps footers and sidecars in memory between queries. Files never change, so no entry goes stale. */
public final class OpenFiles {
    private record Entry(Object value, int retainedBytes) {}

    private record Section(String sidecar, int rowGroup) {}

    private final Cache<Object, Entry> cache;

    public OpenFiles(DataSize capacity) {
        cache = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .recordStats()
                .maximumWeight(capacity.toBytes())
                .<Object, Entry>weigher((_, entry) -> entry.retainedBytes())
                .build();
    }

    public CacheStats stats() {
        return cache.stats();
    }

    DataFile dataFile(RangeReader source) throws IOException {
        return (DataFile) get(source.name(), () -> {
            DataFile file = new DataFile(source);
            return new Entry(file, file.retainedBytes());
        });
    }

    Sidecar sidecar(RangeReader source) throws IOException {
        return (Sidecar) get(source.name(), () -> {
            Sidecar sidecar = new Sidecar(source);
            return new Entry(sidecar, sidecar.retainedBytes());
        });
    }

    PatternIndex patterns(Sidecar sidecar, int rowGroup, RangeReader source) throws IOException {
        return (PatternIndex) get(new Section(source.name(), rowGroup), () -> {
            PatternIndex patterns = sidecar.readPatterns(rowGroup, source);
            return new Entry(patterns, patterns.retainedBytes());
        });
    }

    private Object get(Object key, Callable<Entry> loader) throws IOException {
        try {
            return cache.get(key, loader).value();
        } catch (ExecutionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), IOException.class);
            throw new IOException(e);
        }
    }
}
