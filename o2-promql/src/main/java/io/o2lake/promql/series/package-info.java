/**
 * What the engine reads. A <i>series</i> is a set of labels with its samples; a {@link
 * io.o2lake.promql.series.SeriesSource} finds the series that a selector matches.
 */
package io.o2lake.promql.series;
