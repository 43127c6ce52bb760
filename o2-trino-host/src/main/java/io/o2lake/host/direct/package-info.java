/** Method calls in place of the HTTP calls that Trino makes to itself, which are most of a small query's cost. */
package io.o2lake.host.direct;
