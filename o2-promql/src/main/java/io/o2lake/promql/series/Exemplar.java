package io.o2lake.promql.series;

/** One observation behind a sample, with labels such as its trace's id. */
public record Exemplar(Labels labels, long timeMillis, double value) {}
