/** What each ingest protocol costs a server in CPU, beside plain JSON lines and beside VictoriaLogs. */
package io.o2lake.bench.protocols;
