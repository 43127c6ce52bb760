/** <em>Fresh</em> rows are acknowledged but not yet published. Only their ingester has them. */
package io.o2lake.lake.fresh;
