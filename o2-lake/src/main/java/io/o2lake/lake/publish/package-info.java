/** The way of rows into the lake: stage, write, sync, and publish in one transaction. */
package io.o2lake.lake.publish;
