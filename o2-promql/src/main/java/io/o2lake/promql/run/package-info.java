/**
 * What every operator works with. A query is evaluated at all the times of a {@link io.o2lake.promql.run.Grid} at once,
 * a series at a time: a {@link io.o2lake.promql.run.Row} is one series' values at those times, and {@link
 * io.o2lake.promql.run.Rows} stream from the source through the operators that need no other series.
 */
package io.o2lake.promql.run;
