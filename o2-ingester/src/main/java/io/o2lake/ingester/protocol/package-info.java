/** The endpoints that shippers call. Each turns its wire format into records for the one intake. */
package io.o2lake.ingester.protocol;
