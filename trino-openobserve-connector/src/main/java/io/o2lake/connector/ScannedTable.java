package io.o2lake.connector;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import java.util.Map;

/** A stream's rows, or samples. */
public interface ScannedTable extends ConnectorTableHandle {
    ConnectorTableMetadata metadata();

    Map<String, ColumnHandle> columnHandles();
}
