package io.o2lake.connector;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

/** @param table the scan that finds the rows */
public record LakeDelete(LakeTable table) implements ConnectorMergeTableHandle {
    @Override
    @JsonIgnore
    public ConnectorTableHandle getTableHandle() {
        return table;
    }
}
