/** Runs Trino's production server in our JVM, with our connector, sign-in and statement rewrites. */
package io.o2lake.host;
