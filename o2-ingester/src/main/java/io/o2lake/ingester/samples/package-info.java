/** Admits the samples of a request: rights and retention by name, the limit on series, and one replica of each pair. */
package io.o2lake.ingester.samples;
