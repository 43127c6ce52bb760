/**
 * The queries, in no store's language, and their right answers. Start at {@link io.o2lake.bench.suite.Suite}. A
 * <em>round</em> asks every query once, with bounds that no other round has.
 */
package io.o2lake.bench.suite;
