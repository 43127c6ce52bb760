/**
 * Who may do what. An <i>account</i> is a user, a service account or an ingest token, and is a <i>member</i> of each
 * organization in which it has a {@link io.o2lake.catalog.access.Grant}. A {@link io.o2lake.catalog.access.Principal} is
 * whoever signed in, and its {@code may} methods are the one decision that HTTP, gRPC and SQL ask for. Each node keeps
 * all members in its {@link io.o2lake.catalog.access.Directory}, so that no decision waits for the database.
 */
package io.o2lake.catalog.access;
