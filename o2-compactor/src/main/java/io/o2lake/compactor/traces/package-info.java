/** Builds the indexes from trace ids to row groups, some time after files are published. */
package io.o2lake.compactor.traces;
