/** {@link io.o2lake.compactor.merge.MergePolicy} chooses files, and {@link io.o2lake.compactor.merge.Merge} replaces them with one. */
package io.o2lake.compactor.merge;
