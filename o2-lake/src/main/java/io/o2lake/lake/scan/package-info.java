/**
 * Reads a snapshot of a stream. {@link io.o2lake.lake.scan.ScanPlanner} prunes files from the catalog alone and makes
 * {@link io.o2lake.lake.scan.ScanPart}s; a {@link io.o2lake.lake.scan.Scan} reads one. Files and fresh batches go
 * through the same {@link io.o2lake.lake.scan.RowSelector}, which is why they answer alike.
 */
package io.o2lake.lake.scan;
