package io.o2lake.lake;

import io.o2lake.catalog.Catalog;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.store.ObjectStore;
import java.time.Duration;
import java.util.Optional;

/** What a process needs to write or read the lake. */
public record Lake(Catalog catalog, ObjectStore store, Caches caches, LakeConfig config) {
    private static final int RENEWALS_A_LEASE = 5;

    public Lake(Catalog catalog, ObjectStore store, LakeConfig config) {
        this(catalog, store, Caches.create(new CacheConfig(), Optional.empty()), config);
    }

    public Lake withCaches(Caches others) {
        return new Lake(catalog, store, others, config);
    }

    public Duration leaseDuration() {
        return config.getLeaseDuration().toJavaTime();
    }

    public Duration renewalInterval() {
        return leaseDuration().dividedBy(RENEWALS_A_LEASE);
    }
}
