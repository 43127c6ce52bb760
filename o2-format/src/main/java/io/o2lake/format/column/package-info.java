/**
 * Columns in memory. Rows on their way in are collected in a {@link io.o2lake.format.column.ColumnBuffer}; rows on
 * their way out are Trino blocks, read through {@link io.o2lake.format.column.Rows}. Start at {@link
 * io.o2lake.format.column.ColumnType} for how types widen.
 */
package io.o2lake.format.column;
