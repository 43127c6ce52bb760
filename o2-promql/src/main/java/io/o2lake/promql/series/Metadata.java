package io.o2lake.promql.series;

/** @param type as Prometheus's API spells it: {@code counter}, {@code gauge}, {@code histogram}, {@code unknown}, ... */
public record Metadata(String metric, String type, String help, String unit) {}
