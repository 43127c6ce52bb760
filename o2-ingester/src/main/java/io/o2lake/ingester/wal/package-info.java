/**
 * The write-ahead log. Each start of an ingester makes a new one: a folder, named by a random id, of numbered
 * <em>segments</em>. A segment is a header and then <em>frames</em>, one for each request. {@link
 * io.o2lake.ingester.wal.WalFormat} has the layout.
 */
package io.o2lake.ingester.wal;
