/**
 * Groups and aggregates in the scan. Each run of rows gives a {@link io.o2lake.lake.aggregate.Partial}, from the cheapest
 * source that has it: the catalog, the cache, the sidecar's summary, or its values. Start at
 * {@link io.o2lake.lake.aggregate.Aggregator}.
 */
package io.o2lake.lake.aggregate;
