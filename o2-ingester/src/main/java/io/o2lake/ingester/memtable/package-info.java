/** The rows of one WAL that are not yet published, as Arrow batches by stream. */
package io.o2lake.ingester.memtable;
