package io.o2lake.cli.server;

import io.o2lake.http.Metrics;
import io.o2lake.lake.cache.Caches;

final class CacheMetrics {
    private CacheMetrics() {}

    static void register(Metrics metrics, Caches caches) {
        caches.byName().forEach((name, cache) -> {
            metrics.counter(name + "_cache_hits", "Lookups that the cache answered", cache::hits);
            metrics.counter(name + "_cache_misses", "Lookups that the cache could not answer", cache::misses);
            metrics.gauge(name + "_cache_bytes", "What the cache holds", cache::bytes);
        });
        metrics.counter("bucket_read_bytes", "Bytes that queries fetched from a bucket", caches.bytes()::fetchedBytes);
    }
}
