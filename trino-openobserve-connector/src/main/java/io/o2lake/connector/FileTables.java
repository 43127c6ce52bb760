package io.o2lake.connector;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.lake.publish.FileSummary;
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
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code "stream$files"} and {@code "stream$partitions"}, which show a stream's published files. */
final class FileTables {
    private static final List<ColumnMetadata> COLUMNS = List.of(
            new ColumnMetadata("hour", LakeColumn.Time.TIMESTAMP.type()),
                    new ColumnMetadata("partition", VarcharType.VARCHAR),
            new ColumnMetadata("min_timestamp", LakeColumn.Time.TIMESTAMP.type()),
                    new ColumnMetadata("max_timestamp", LakeColumn.Time.TIMESTAMP.type()),
            new ColumnMetadata("records", BigintType.BIGINT), new ColumnMetadata("original_size", BigintType.BIGINT),
            new ColumnMetadata("compressed_size", BigintType.BIGINT),
                    new ColumnMetadata("index_size", BigintType.BIGINT));

    private FileTables() {}

    static Optional<SystemTable> find(Catalog catalog, SchemaTableName name) {
        List<String> parts = Splitter.on('$').splitToList(name.getTableName());
        if (parts.size() != 2 || !List.of("files", "partitions").contains(parts.get(1))) {
            return Optional.empty();
        }
        return LakeErrorCode.coded(() -> catalog.streams().snapshot(name.getSchemaName(), parts.getFirst()))
                .map(_ ->
                        new Table(catalog, name, parts.getFirst(), parts.get(1).equals("files")));
    }

    private record Table(Catalog catalog, SchemaTableName name, String stream, boolean byFile) implements SystemTable {
        @Override
        public Distribution getDistribution() {
            return Distribution.SINGLE_COORDINATOR;
        }

        @Override
        public ConnectorTableMetadata getTableMetadata() {
            ColumnMetadata own = byFile
                    ? new ColumnMetadata("file", VarcharType.VARCHAR)
                    : new ColumnMetadata("files", BigintType.BIGINT);
            return new ConnectorTableMetadata(
                    name, Stream.concat(Stream.of(own), COLUMNS.stream()).toList());
        }

        @Override
        public RecordCursor cursor(
                ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
            List<LakeFile> files = LakeErrorCode.coded(() -> catalog.streams()
                    .snapshot(name.getSchemaName(), stream)
                    .map(snapshot -> catalog.files()
                            .list(snapshot.schema(), snapshot.filesVersion(), Long.MIN_VALUE, Long.MAX_VALUE))
                    .orElse(List.of()));
            List<List<Object>> rows = files.stream()
                    .collect(groupingBy(
                            file -> byFile
                                    ? file.key().dataKey()
                                    : file.key().date() + file.key().partition(),
                            TreeMap::new,
                            Collectors.toList()))
                    .values()
                    .stream()
                    .map(this::row)
                    .toList();
            return new InMemoryRecordSet(
                            getTableMetadata().getColumns().stream()
                                    .map(ColumnMetadata::getType)
                                    .toList(),
                            rows)
                    .cursor();
        }

        private List<Object> row(List<LakeFile> files) {
            FileKey key = files.getFirst().key();
            FileSummary rows = files.stream()
                    .map(FileSummary::of)
                    .reduce(FileSummary::plus)
                    .orElseThrow();
            return List.of(
                    byFile ? key.dataKey() : (Object) (long) files.size(),
                    TimeFunction.utc(rows.minMicros() / FileKey.HOUR_MICROS * FileKey.HOUR_MICROS),
                    CharMatcher.is('/').trimTrailingFrom(key.partition()),
                    TimeFunction.utc(rows.minMicros()),
                    TimeFunction.utc(rows.maxMicros()),
                    rows.records(),
                    rows.originalBytes(),
                    files.stream().mapToLong(LakeFile::dataBytes).sum(),
                    files.stream().mapToLong(LakeFile::sidecarBytes).sum());
        }
    }
}
