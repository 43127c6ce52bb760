package io.o2lake.format.parquet;

import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

/** Keeps decoded pages between queries. A page goes by its file's name and its offset. */
public interface PageCache {
    PageCache NONE = new PageCache() {};

    default @Nullable Block get(String file, long offset) {
        return null;
    }

    default void put(String file, long offset, Block page) {}
}
