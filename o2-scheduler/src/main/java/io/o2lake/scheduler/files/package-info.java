/** Rules that are kept as YAML files, ours and Prometheus's, on their way into the catalog. */
package io.o2lake.scheduler.files;
