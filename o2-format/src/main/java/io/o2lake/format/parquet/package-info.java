/**
 * Data files: flat, zstd-compressed Parquet with page indexes. {@link io.o2lake.format.parquet.DataFileWriter} writes
 * a file and its sidecar, a row group at a time; {@link io.o2lake.format.parquet.DataFile} reads chosen rows of chosen
 * columns.
 */
package io.o2lake.format.parquet;
