package io.o2lake.catalog;

/** The claim of one process to publish one WAL's rows. It holds until it has expired and another takes it. */
public record Lease(String walId, String holder) {}
