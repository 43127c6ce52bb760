/**
 * Deletes rows for good. An {@link io.o2lake.lake.erase.Erasure} has every ingester publish, holds merges off while a
 * scan finds the rows' {@link io.o2lake.lake.erase.Places places}, and swaps their files for ones without them.
 */
@NullMarked
package io.o2lake.lake.erase;

import org.jspecify.annotations.NullMarked;
