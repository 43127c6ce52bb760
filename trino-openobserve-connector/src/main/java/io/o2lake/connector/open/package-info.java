/** Opens the lake that a Trino's catalog file names, and says how to mend whatever keeps it from opening. */
package io.o2lake.connector.open;
