/**
 * What makes the store sufficient by itself. {@link io.o2lake.lake.recovery.Descriptions} keeps settings and deletions
 * in it, {@link io.o2lake.lake.recovery.Recovery} rebuilds a catalog from it, and
 * {@link io.o2lake.lake.recovery.Check} compares the two.
 */
package io.o2lake.lake.recovery;
