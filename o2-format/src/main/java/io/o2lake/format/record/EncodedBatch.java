package io.o2lake.format.record;

import io.o2lake.format.column.ColumnType;
import java.util.Map;

/**
 * Rows as an Arrow IPC stream.
 *
 * @param columns each column's type, in order of first appearance
 * @param originalBytes the size of the records as they were sent
 */
public record EncodedBatch(byte[] arrow, int rowCount, Map<String, ColumnType> columns, long originalBytes) {}
