/** Whether a query's planning slows down as {@code file_list} grows. */
package io.o2lake.bench.planning;
