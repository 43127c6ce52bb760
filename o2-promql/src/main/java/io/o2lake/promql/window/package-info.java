/**
 * From samples to rows. At each step a selector or a subquery has a <i>window</i> of a series' samples, and a {@link
 * io.o2lake.promql.window.WindowFunction} makes one value of it. A plain selector's function takes the last sample.
 */
package io.o2lake.promql.window;
