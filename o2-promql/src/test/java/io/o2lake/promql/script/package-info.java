/** Runs Prometheus's test scripts, which load samples and state what queries give, over any storage. */
package io.o2lake.promql.script;
