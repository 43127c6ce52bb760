/**
 * PromQL, as Prometheus 3 answers it. Start at {@link io.o2lake.promql.Engine}. All times are milliseconds since the
 * epoch.
 */
package io.o2lake.promql;
