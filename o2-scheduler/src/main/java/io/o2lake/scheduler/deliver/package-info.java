/** Notices, from the turn that makes them to their destinations. Start at {@link Courier}. */
package io.o2lake.scheduler.deliver;
