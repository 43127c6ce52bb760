package io.o2lake.connector;

import io.trino.spi.connector.ColumnHandle;

/** A constant argument of an aggregate, which our server offers as if it were a column. No scan reads it. */
public record AggregateParameter(double value) implements ColumnHandle {}
