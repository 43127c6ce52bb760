/** Jaeger's HTTP query API over a stream of traces, as Grafana's Jaeger data source uses it. */
package io.o2lake.gateway.jaeger;
