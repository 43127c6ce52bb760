/**
 * The generated logs. Start at {@link io.o2lake.bench.data.Dataset}: each record is a function of the seed and its
 * index, so any part can be made again, in any order, and none is held in memory.
 */
package io.o2lake.bench.data;
