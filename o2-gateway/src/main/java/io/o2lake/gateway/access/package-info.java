/** The routes for organizations, users, service accounts and ingest tokens. */
package io.o2lake.gateway.access;
