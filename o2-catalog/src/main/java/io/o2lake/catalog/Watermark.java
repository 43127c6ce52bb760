package io.o2lake.catalog;

/**
 * How far one stream of one WAL is published.
 *
 * @param ingester the node that holds the WAL
 * @param publishedThrough the {@code _seq} of the last published row, or 0
 */
public record Watermark(long streamId, String walId, String ingester, long publishedThrough) {}
