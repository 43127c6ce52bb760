/** The schemas of metrics, which have a table for each, and the table function {@code promql}. Both read the one series source. */
package io.o2lake.connector.metrics;
