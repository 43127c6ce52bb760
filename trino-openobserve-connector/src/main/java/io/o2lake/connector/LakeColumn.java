package io.o2lake.connector;

import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.lake.aggregate.GroupKey;
import io.o2lake.lake.aggregate.Measure;
import io.o2lake.lake.aggregate.TimeBucket;
import io.o2lake.lake.scan.Column;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A column of a table: stored, computed from its time, or an aggregate. */
public sealed interface LakeColumn extends ColumnHandle {
    Type type();

    /** Turns the lake's block into the engine's. */
    default Block toSql(Block block) {
        return block;
    }

    /** A column that is read from the rows. */
    sealed interface Source extends LakeColumn {
        Column column();

        /** The rows whose value is in the domain, which has the SQL type. */
        Domain toStored(Domain domain);

        GroupKey asKey();
    }

    record Stored(Column column) implements Source {
        @Override
        public Type type() {
            return column.type().sqlType();
        }

        @Override
        public Domain toStored(Domain domain) {
            return domain;
        }

        @Override
        public GroupKey asKey() {
            return new GroupKey(column, TimeBucket.EXACT);
        }

        @Override
        public String toString() {
            return column.name();
        }
    }

    /** {@code _timestamp}, or a function of it. */
    record Time(TimeFunction function) implements Source {
        public static final Time TIMESTAMP = new Time(TimeFunction.IDENTITY);

        @Override
        public Column column() {
            return Column.TIMESTAMP;
        }

        @Override
        public Type type() {
            return function.type();
        }

        @Override
        public Block toSql(Block block) {
            return function.apply(block);
        }

        @Override
        public Domain toStored(Domain domain) {
            return function.timesGiving(domain);
        }

        @Override
        public GroupKey asKey() {
            return new GroupKey(Column.TIMESTAMP, function.bucket());
        }

        @Override
        public String toString() {
            return equals(TIMESTAMP) ? OwnColumns.TIMESTAMP : function.toString();
        }
    }

    /** Names a row to a DELETE. No statement can refer to it. */
    record Place() implements Source {
        @Override
        public Column column() {
            return Column.PLACE;
        }

        @Override
        public Type type() {
            return RowType.anonymousRow(VarcharType.VARCHAR, BigintType.BIGINT);
        }

        @Override
        public Domain toStored(Domain domain) {
            throw new UnsupportedOperationException();
        }

        @Override
        public GroupKey asKey() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String toString() {
            return Column.PLACE.name();
        }
    }

    record Aggregate(Measure measure) implements LakeColumn {
        private boolean isTime() {
            return measure.column().equals(Column.TIMESTAMP) && measure.kind() != Measure.Kind.COUNT;
        }

        @Override
        public Type type() {
            return isTime() ? Time.TIMESTAMP.type() : measure.type().sqlType();
        }

        @Override
        public Block toSql(Block block) {
            return isTime() ? Time.TIMESTAMP.toSql(block) : block;
        }

        @Override
        public String toString() {
            return measure.equals(Measure.ROW_COUNT)
                    ? "count(*)"
                    : "%s(%s%s)"
                            .formatted(
                                    measure.kind().name().toLowerCase(Locale.ROOT),
                                    measure.column().name(),
                                    measure.kind() == Measure.Kind.PERCENTILE ? ", " + measure.share() : "");
        }
    }

    /** A stream's columns, hidden ones included. */
    static List<Source> of(StreamSchema schema) {
        List<Source> columns = new ArrayList<>(List.of(Time.TIMESTAMP));
        schema.columns().forEach((name, type) -> columns.add(new Stored(new Column(name, type))));
        columns.addAll(List.of(new Stored(Column.SEQUENCE), new Stored(Column.TEXT)));
        return columns;
    }

    static ColumnMetadata metadata(LakeColumn handle) {
        boolean hidden = handle instanceof Stored(Column column)
                && (column.equals(Column.SEQUENCE) || column.equals(Column.TEXT));
        return ColumnMetadata.builder()
                .setName(handle.toString())
                .setType(handle.type())
                .setHidden(hidden)
                .build();
    }
}
