/**
 * Keeps the lake. {@code merge} turns each hour's small files into few large ones, {@link io.o2lake.compactor.Cleaner}
 * applies retention and deletes what is no longer needed, and {@link io.o2lake.compactor.Compactor} runs both.
 */
package io.o2lake.compactor;
