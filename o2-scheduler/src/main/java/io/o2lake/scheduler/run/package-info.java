/** One turn of a rule, from its claim to the transaction that ends it. Start at {@link Runner}. */
package io.o2lake.scheduler.run;
