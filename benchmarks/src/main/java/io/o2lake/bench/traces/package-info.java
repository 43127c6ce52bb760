/** Linked traces of a made-up shop whose map of services is known, and what o2 takes to store and find them. */
package io.o2lake.bench.traces;
