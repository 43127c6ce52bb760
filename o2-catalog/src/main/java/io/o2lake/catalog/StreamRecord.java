package io.o2lake.catalog;

/** A stream's row in the catalog, which outlives the stream. */
public record StreamRecord(StreamSchema schema, boolean deleted) {}
