/** Runs SQL on the cluster's Trino for a user, with that user's rights. */
package io.o2lake.gateway.sql;
