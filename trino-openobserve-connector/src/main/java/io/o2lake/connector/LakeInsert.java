package io.o2lake.connector;

import io.airlift.json.JsonCodec;
import io.o2lake.catalog.Json;
import io.o2lake.lake.publish.Insertion;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import java.util.List;

/** @param columns the names of the pages' columns */
public record LakeInsert(Insertion insertion, List<String> columns)
        implements ConnectorInsertTableHandle, ConnectorOutputTableHandle {
    static final JsonCodec<Insertion.Written> FRAGMENT = Json.compact().jsonCodec(Insertion.Written.class);

    @Override
    public String toString() {
        return insertion.stream().name().toString();
    }
}
