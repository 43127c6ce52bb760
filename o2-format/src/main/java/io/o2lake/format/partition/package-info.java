/** Partition keys, which put a stream's rows into folders by the value of a column. */
package io.o2lake.format.partition;
