/** Where files lie: immutable objects under keys. */
package io.o2lake.lake.store;
