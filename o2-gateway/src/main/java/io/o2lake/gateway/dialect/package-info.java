/**
 * Translates OpenObserve's SQL, which is PostgreSQL's flavour, into Trino's. {@link io.o2lake.gateway.dialect.Parser}
 * gives a tree, and {@link io.o2lake.gateway.dialect.Selects} writes Trino's SQL from it, with every name and value
 * quoted anew. What it does not know it refuses by name, with an {@link java.lang.IllegalArgumentException}.
 */
@NullMarked
package io.o2lake.gateway.dialect;

import org.jspecify.annotations.NullMarked;
