package io.o2lake.lake.cache;

import com.google.common.collect.ImmutableMap;
import io.o2lake.format.parquet.PageCache;
import io.trino.spi.block.Block;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A process's caches. Safe for many threads.
 *
 * @param indexes footers and sidecars
 * @param pages decoded pages that were read for few of their rows
 * @param results partial aggregates, and the rows that searches found
 */
public record Caches(
        MemoryCache indexes, MemoryCache pages, MemoryCache results, FreshSegments segments, DiskCache bytes) {
    public interface Loader<T> {
        T load() throws IOException;
    }

    /** Without a folder, nothing is kept on disk. */
    public static Caches create(CacheConfig config, Optional<Path> folder) {
        return new Caches(
                new MemoryCache(config.getIndexSize()),
                new MemoryCache(config.getPageSize()),
                new MemoryCache(config.getResultSize()),
                new FreshSegments(config.getFreshSize(), FreshSegments.MIN_AGE),
                new DiskCache(folder, config.getDiskSize()));
    }

    public Map<String, Observed> byName() {
        return ImmutableMap.of("index", indexes, "page", pages, "result", results, "fresh", segments, "disk", bytes);
    }

    public PageCache pageCache() {
        return new PageCache() {
            @Override
            public @Nullable Block get(String file, long offset) {
                return pages.find(Map.entry(file, offset), Block.class);
            }

            @Override
            public void put(String file, long offset, Block page) {
                pages.put(Map.entry(file, offset), page, page.getRetainedSizeInBytes());
            }
        };
    }
}
