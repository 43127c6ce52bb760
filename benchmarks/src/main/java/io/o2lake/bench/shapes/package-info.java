/** Inputs that nothing was tuned to, each at two sizes, and how far o2 is from a peer or a floor on them. */
package io.o2lake.bench.shapes;
