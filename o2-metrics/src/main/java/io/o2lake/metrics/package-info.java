/**
 * Reads an organization's series from its files and its ingesters, under one snapshot. Start at {@link
 * io.o2lake.metrics.LakeSeries}. A <i>shelf</i> is where the runs of one metric lie in a row group or among fresh
 * samples, with the index of their labels. A series has a run on many shelves, and a sample may be on more than one.
 */
package io.o2lake.metrics;
