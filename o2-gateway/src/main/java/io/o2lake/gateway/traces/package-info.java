/** Finds and returns traces, and the map of services. Each answer comes from SQL that runs as the caller. */
package io.o2lake.gateway.traces;
