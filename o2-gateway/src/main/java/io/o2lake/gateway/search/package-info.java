/**
 * OpenObserve's search API, and a live tail. Each route makes a {@link io.o2lake.gateway.search.Search} of a query's
 * tree and a {@link io.o2lake.gateway.search.SearchRequest}, and runs it on Trino as its caller.
 */
@NullMarked
package io.o2lake.gateway.search;

import org.jspecify.annotations.NullMarked;
