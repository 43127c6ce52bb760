package io.o2lake.connector;

import com.google.common.base.Strings;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Optional;

/** The audit trail of an organization's deletions. Their statements name what was erased, so only its admins see it. */
record ErasuresTable(Catalog catalog, SchemaTableName name, Principal reader) implements SystemTable {
    static final String NAME = "$erasures";

    private static final List<ColumnMetadata> COLUMNS = List.of(
            new ColumnMetadata("started", LakeColumn.Time.TIMESTAMP.type()),
            new ColumnMetadata("finished", LakeColumn.Time.TIMESTAMP.type()),
            new ColumnMetadata("account", VarcharType.VARCHAR),
            new ColumnMetadata("stream", VarcharType.VARCHAR),
            new ColumnMetadata("records", BigintType.BIGINT),
            new ColumnMetadata("query_id", VarcharType.VARCHAR),
            new ColumnMetadata("statement", VarcharType.VARCHAR));

    static Optional<SystemTable> find(Catalog catalog, SchemaTableName name, Principal reader) {
        return reader.may(Right.ADMINISTER, StreamType.organizationOf(name.getSchemaName()))
                ? Optional.of(new ErasuresTable(catalog, name, reader))
                : Optional.empty();
    }

    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return new ConnectorTableMetadata(name, COLUMNS);
    }

    @Override
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(COLUMNS);
        LakeErrorCode.coded(() -> catalog.erasures().list(StreamType.organizationOf(name.getSchemaName()))).stream()
                .filter(erasure -> erasure.stream().schema().equals(name.getSchemaName())
                        && reader.may(Right.ADMINISTER, erasure.stream()))
                .forEach(erasure -> rows.addRow(
                        TimeFunction.utc(erasure.startedMicros()),
                        erasure.finishedMicros().isPresent()
                                ? TimeFunction.utc(erasure.finishedMicros().getAsLong())
                                : null,
                        erasure.request().account(),
                        erasure.stream().name(),
                        erasure.records(),
                        erasure.request().queryId(),
                        Strings.emptyToNull(erasure.request().statement())));
        return rows.build().cursor();
    }
}
