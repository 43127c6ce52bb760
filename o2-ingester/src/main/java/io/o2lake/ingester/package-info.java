/**
 * Takes rows in and sees them published. A request goes {@code protocol} → {@link io.o2lake.ingester.Intake} →
 * {@code wal} → {@code memtable}, and is then acknowledged; {@code publish} later moves its rows to the lake. {@link
 * io.o2lake.ingester.Ingester} wires those together.
 */
package io.o2lake.ingester;
