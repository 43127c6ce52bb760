/** Real servers for tests, on loopback and in temporary folders. */
package io.o2lake.testing;
