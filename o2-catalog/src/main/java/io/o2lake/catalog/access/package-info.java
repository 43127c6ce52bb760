/**
 * Who may do what. A {@link io.o2lake.catalog.access.Principal} is whoever signed in, and its {@code may} methods are
 * the one decision that HTTP, gRPC and SQL ask for.
 */
package io.o2lake.catalog.access;
