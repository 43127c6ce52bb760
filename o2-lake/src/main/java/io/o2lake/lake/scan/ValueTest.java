package io.o2lake.lake.scan;

import io.trino.spi.block.ValueBlock;

/** Decides one value of a block, which may be null. */
interface ValueTest {
    boolean test(ValueBlock values, int position);
}
