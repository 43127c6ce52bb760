package io.o2lake.catalog;

/**
 * What an ingester must know afresh for each request, so that a change of settings, a deletion or the loss of its
 * registration holds from the next request on.
 *
 * @param streamId 0 if there is no stream of the name
 * @param registered whether queries know that the ingester's WAL may hold rows of it
 */
public record StreamHead(long streamId, int version, int defaultRetentionDays, boolean registered) {}
