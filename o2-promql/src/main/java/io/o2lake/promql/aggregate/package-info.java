/** Aggregations. All but {@code quantile} take in one row after another, and hold only what their groups need. */
package io.o2lake.promql.aggregate;
