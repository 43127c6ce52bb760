/** The SQL functions that the plugin adds. The scan recognizes those that test text or bucket time, and runs the same code. */
package io.o2lake.connector.function;
