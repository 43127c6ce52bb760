package io.o2lake.lake;

import io.o2lake.catalog.Catalog;
import io.o2lake.lake.scan.OpenFiles;
import io.o2lake.lake.store.ObjectStore;

/** What a process needs to write or read the lake. */
public record Lake(Catalog catalog, ObjectStore store, OpenFiles openFiles) {
    public Lake(Catalog catalog, ObjectStore store, LakeConfig config) {
        this(catalog, store, new OpenFiles(config.getIndexCacheSize()));
    }
}
