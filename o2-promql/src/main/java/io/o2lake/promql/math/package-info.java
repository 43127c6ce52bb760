/** Arithmetic on floats and histograms that knows nothing of queries. */
package io.o2lake.promql.math;
