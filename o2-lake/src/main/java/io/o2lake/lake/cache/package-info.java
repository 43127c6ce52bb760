/** What a node keeps between queries. Every entry is made from immutable rows, so none goes stale and none changes an answer. */
package io.o2lake.lake.cache;
