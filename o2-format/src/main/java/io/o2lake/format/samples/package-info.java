/**
 * Samples of metrics, on their way into a file. A <i>series</i> is a metric's name with a set of labels, and a
 * <i>run</i> is some samples of one series and {@linkplain io.o2lake.format.samples.SampleKind kind}, in order of time.
 * A request becomes {@link io.o2lake.format.samples.SampleBatch}es, and batches are sorted into runs by a {@link
 * io.o2lake.format.samples.SampleTable}. Times are epoch milliseconds.
 */
package io.o2lake.format.samples;
