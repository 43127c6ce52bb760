/**
 * The rules that turn what shippers send into rows. A protocol fills a {@link io.o2lake.format.record.Fields} with one
 * record's flattened keys and values; {@link io.o2lake.format.record.BatchBuilder} finds its time, names its columns
 * and collects it into Arrow batches. {@link io.o2lake.format.record.JsonRecords} does that for a body of JSON.
 */
package io.o2lake.format.record;
