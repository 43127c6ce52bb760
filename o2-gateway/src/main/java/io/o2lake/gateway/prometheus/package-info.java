/** Prometheus's HTTP API for queries, with its replies and its errors. It runs the PromQL engine, and not Trino. */
package io.o2lake.gateway.prometheus;
