package io.o2lake.bench.data;

/** @param kind which lines of {@code messages.txt} it logs */
public record Service(String name, String namespace, String kind, int replicas, int typicalMillis) {}
