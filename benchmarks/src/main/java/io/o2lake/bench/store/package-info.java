/** One adapter for each store under test, and what they share. Start at {@link io.o2lake.bench.store.Store}. */
package io.o2lake.bench.store;
