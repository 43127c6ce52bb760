/** The same samples into o2, Prometheus and VictoriaMetrics, and the same PromQL of each. */
package io.o2lake.bench.metrics;
