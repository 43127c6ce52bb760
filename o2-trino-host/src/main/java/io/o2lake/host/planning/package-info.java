/** What our server changes in Trino's optimizer. */
package io.o2lake.host.planning;
