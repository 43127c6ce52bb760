/**
 * The index beside each Parquet file, with one section a row group. It splits terms in two kinds:
 *
 * <ul>
 *   <li><em>Words</em> have no digit. A row's <em>pattern</em> is its text without the other terms, and logs repeat a
 *       few patterns endlessly. So Lucene indexes each pattern once, and an array gives each row's pattern. Word
 *       searches are answered exactly, without reading the rows.
 *   <li><em>Ids</em> are all other terms: numbers, hashes, addresses. Nearly each is unique, so only a short hash is
 *       kept, with the blocks of rows that hold it. The matcher confirms those rows.
 * </ul>
 *
 * docs/formats.md has the layout. Start at {@link io.o2lake.format.sidecar.TextIndexer} for writing and {@link
 * io.o2lake.format.sidecar.TextSearch} for reading.
 */
package io.o2lake.format.sidecar;
