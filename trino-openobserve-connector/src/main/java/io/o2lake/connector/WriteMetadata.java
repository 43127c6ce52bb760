package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;

import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.o2lake.catalog.Companion;
import io.o2lake.catalog.access.Right;
import io.o2lake.lake.erase.Erasure;
import io.o2lake.lake.erase.Places;
import io.o2lake.lake.publish.Insertion;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.statistics.ComputedStatistics;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** INSERT, CREATE TABLE AS and DELETE. Each is published whole, or not at all. */
interface WriteMetadata extends StreamMetadata {
    Writes writes();

    @Override
    default ConnectorOutputTableHandle beginCreateTable(
            ConnectorSession session,
            ConnectorTableMetadata table,
            Optional<ConnectorTableLayout> layout,
            RetryMode retries,
            boolean replace) {
        refuse(retries);
        return new LakeInsert(
                writes().insertion(newStream(session, table, replace), true),
                Lists.transform(table.getColumns(), ColumnMetadata::getName));
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishCreateTable(
            ConnectorSession session,
            ConnectorOutputTableHandle handle,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        Insertion insertion = ((LakeInsert) handle).insertion();
        publish(insertion, fragments);
        describe(insertion.stream());
        return Optional.empty();
    }

    /** How a scan is partitioned says nothing of where rows are best written. */
    @Override
    default Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle table) {
        return Optional.empty();
    }

    @Override
    default WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table) {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    default WriterScalingOptions getNewTableWriterScalingOptions(
            ConnectorSession session, SchemaTableName name, Map<String, Object> properties) {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    default boolean supportsMissingColumnsOnInsert() {
        return true;
    }

    @Override
    default ConnectorInsertTableHandle beginInsert(
            ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retries) {
        refuse(retries);
        return new LakeInsert(
                writes().insertion(permitted(session, Right.INGEST, table), false),
                columns.stream()
                        .map(column -> ((LakeColumn.Source) column).column().name())
                        .toList());
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        publish(((LakeInsert) handle).insertion(), fragments);
        return Optional.empty();
    }

    private void publish(Insertion insertion, Collection<Slice> fragments) {
        List<Insertion.Written> parts = fragments.stream()
                .map(fragment -> LakeInsert.FRAGMENT.fromJson(fragment.getBytes()))
                .toList();
        Optional<String> conflict = switch (coded(() -> insertion.publish(lake(), parts, Companion.NONE))) {
            case PUBLISHED -> Optional.empty();
            case STREAM_CHANGED ->
                Optional.of(
                        insertion.creates()
                                ? "a stream of that name was created meanwhile"
                                : "it was deleted meanwhile");
            case TIMED_OUT, OVERTAKEN ->
                Optional.of("the statement wrote no file for longer than compactor.upload-timeout");
        };
        if (conflict.isPresent()) {
            throw new TrinoException(
                    StandardErrorCode.TRANSACTION_CONFLICT,
                    "Nothing was inserted into %s, because %s"
                            .formatted(insertion.stream().name(), conflict.get()));
        }
    }

    /** A recovery could not tell the files of a task that was run again from those of its first attempt. */
    private static void refuse(RetryMode retries) {
        if (retries != RetryMode.NO_RETRIES) {
            throw new TrinoException(StandardErrorCode.NOT_SUPPORTED, "This connector does not support query retries");
        }
    }

    @Override
    default RowChangeParadigm getRowChangeParadigm(ConnectorSession session, ConnectorTableHandle table) {
        return RowChangeParadigm.CHANGE_ONLY_UPDATED_COLUMNS;
    }

    /** Trino asks for it first, and also of a DELETE that it can tell will find nothing. */
    @Override
    default ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle table) {
        permitted(session, Right.ADMINISTER, table);
        return new LakeColumn.Place();
    }

    @Override
    default ConnectorMergeTableHandle beginMerge(
            ConnectorSession session,
            ConnectorTableHandle table,
            Map<Integer, Collection<ColumnHandle>> updatedColumns,
            RetryMode retries) {
        refuse(retries);
        if (!updatedColumns.isEmpty()) {
            throw onlyDeletes();
        }
        return new LakeDelete(((LakeTable) table).forErasure());
    }

    static TrinoException onlyDeletes() {
        return new TrinoException(StandardErrorCode.NOT_SUPPORTED, MODIFYING_ROWS_MESSAGE);
    }

    @Override
    default void finishMerge(
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        Erasure erasure =
                writes().erasure(session, ((LakeDelete) handle).table().snapshot());
        LakeErrorCode.run(() -> {
            Places rows = new Places();
            for (Slice fragment : fragments) {
                rows.addAll(fragment);
            }
            erasure.finish(rows);
        });
    }
}
