package io.o2lake.catalog.access;

/**
 * @param name as in paths and SQL
 * @param label as its creator spelled it
 * @param ingestBytesPerSecond its quota on each ingester; 0 is none
 */
public record Organization(String name, String label, long ingestBytesPerSecond) {}
