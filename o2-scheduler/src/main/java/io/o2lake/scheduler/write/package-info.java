/** Stores what rules derive. Files go straight to the store, and one transaction publishes them and moves the checkpoint. */
package io.o2lake.scheduler.write;
