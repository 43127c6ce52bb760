/** Moves rows from a memtable to the lake: this start's as they age, and those of earlier starts' WALs at once. */
package io.o2lake.ingester.publish;
