package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.lake.Lake;
import io.o2lake.lake.erase.Places;
import io.o2lake.lake.publish.InsertWriter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.TinyintType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Where the rows of an INSERT and of a DELETE go, on any node. */
record LakeSinks(Lake lake) implements ConnectorPageSinkProvider {
    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorOutputTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return inserting((LakeInsert) handle);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return inserting((LakeInsert) handle);
    }

    private ConnectorPageSink inserting(LakeInsert insert) {
        long arrivalMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        int retentionDays = coded(() -> lake.catalog().lake().settings().retentionDays());
        return new Inserting(
                new InsertedRows(insert, retentionDays, arrivalMicros),
                new InsertWriter(lake, insert.insertion(), arrivalMicros));
    }

    @Override
    public ConnectorMergeSink createMergeSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return new Deleting(new Places());
    }

    private record Inserting(InsertedRows rows, InsertWriter writer) implements ConnectorPageSink {
        private static final int BATCH_ROWS = 8192;

        @Override
        public CompletableFuture<?> appendPage(Page page) {
            for (int start = 0; start < page.getPositionCount(); start += BATCH_ROWS) {
                EncodedBatch batch =
                        rows.encode(page.getRegion(start, Math.min(BATCH_ROWS, page.getPositionCount() - start)));
                LakeErrorCode.run(() -> writer.add(batch));
            }
            return NOT_BLOCKED;
        }

        @Override
        public long getMemoryUsage() {
            return writer.heldBytes();
        }

        @Override
        public long getCompletedBytes() {
            return writer.writtenBytes();
        }

        @Override
        public CompletableFuture<Collection<Slice>> finish() {
            return CompletableFuture.completedFuture(
                    List.of(Slices.wrappedBuffer(LakeInsert.FRAGMENT.toJsonBytes(coded(writer::finish)))));
        }

        @Override
        public void abort() {
            LakeErrorCode.run(writer::abort);
        }
    }

    /** Only notes the rows. The coordinator rewrites their files. */
    private record Deleting(Places places) implements ConnectorMergeSink {
        @Override
        public void storeMergedRows(Page page) {
            Block operations = page.getBlock(page.getChannelCount() - 3);
            for (int row = 0; row < page.getPositionCount(); row++) {
                if (TinyintType.TINYINT.getByte(operations, row) != DELETE_OPERATION_NUMBER) {
                    throw WriteMetadata.onlyDeletes();
                }
            }
            places.addAll(page.getBlock(page.getChannelCount() - 1));
        }

        @Override
        public CompletableFuture<Collection<Slice>> finish() {
            return CompletableFuture.completedFuture(List.of(places.encode()));
        }
    }
}
