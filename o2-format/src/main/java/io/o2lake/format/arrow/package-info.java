/**
 * Batches of rows as Arrow IPC streams. The same bytes are a WAL frame's payload and a memtable's entry. They live on
 * the heap and are written and read through Arrow's message classes, so that no vector is allocated for a request and
 * a query decodes only the columns that it needs.
 */
package io.o2lake.format.arrow;
