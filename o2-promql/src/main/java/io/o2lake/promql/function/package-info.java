/** The functions that take instant vectors. */
package io.o2lake.promql.function;
