package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.arrow.ArrowBatch;
import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.lake.fresh.FreshBatch;
import io.trino.spi.block.Block;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts the rows of one flush by hour and partition. */
final class Cells implements FlushFiles {
    /** Past this, rows of further partitions share their hour's unpartitioned file, which no query skips. */
    static final int MAX_PARTITIONED = 256;

    private record Place(long hour, String partition) {}

    private final List<PartitionKey> keys;
    private final Map<Place, Cell> cells = new HashMap<>();

    Cells(List<PartitionKey> keys) {
        this.keys = keys;
    }

    @Override
    public boolean isFull() {
        return cells.size() >= ENOUGH;
    }

    @Override
    public void add(FreshBatch fresh) {
        ArrowBatch batch = fresh.decode();
        Block times = batch.column(OwnColumns.TIMESTAMP);
        String[] partitions = partitions(batch);
        double rowBytes = (double) fresh.originalBytes() / fresh.rowCount();
        Cell cell = null;
        long hour = 0;
        for (int row = 0; row < batch.rowCount(); row++) {
            long micros = BigintType.BIGINT.getLong(times, row);
            if (cell == null || micros / FileKey.HOUR_MICROS != hour || !partitions[row].equals(cell.partition())) {
                hour = micros / FileKey.HOUR_MICROS;
                Place place = new Place(hour, partitions[row]);
                cell = cells.computeIfAbsent(
                        cells.size() < MAX_PARTITIONED || cells.containsKey(place) ? place : new Place(hour, ""),
                        free -> new Cell(free.partition()));
            }
            cell.add(batch, row, micros, rowBytes);
        }
    }

    private String[] partitions(ArrowBatch batch) {
        String[] partitions = new String[batch.rowCount()];
        Arrays.fill(partitions, "");
        for (PartitionKey key : keys) {
            ColumnType type = batch.columns().get(key.field());
            Block texts = type == null
                    ? Blocks.nulls(ColumnType.VARCHAR, batch.rowCount())
                    : Casts.cast(batch.column(key.field()), type, ColumnType.VARCHAR);
            String[] folders = new String[texts.getUnderlyingValueBlock().getPositionCount()];
            for (int row = 0; row < partitions.length; row++) {
                int value = texts.getUnderlyingValuePosition(row);
                if (folders[value] == null) {
                    folders[value] = key.folder(
                                    texts.isNull(row)
                                            ? null
                                            : VarcharType.VARCHAR
                                                    .getSlice(texts, row)
                                                    .toStringUtf8())
                            + "/";
                }
                partitions[row] = partitions[row].concat(folders[value]);
            }
        }
        return partitions;
    }

    @Override
    public List<Planned> plan(StreamSchema stream) {
        return inOrder().stream()
                .map(cell -> {
                    FileKey key = cell.newKey(stream.name());
                    return new Planned(
                            key,
                            origin -> new NewFile(key, cell.columns(stream), cell.summary(), origin)
                                    .upload(writer -> writer.writeRowGroup(cell.rowCount(), cell)));
                })
                .toList();
    }

    /** The cell with the newest row comes last. */
    private List<Cell> inOrder() {
        return cells.values().stream()
                .sorted(Comparator.comparingLong(cell -> cell.summary().maxMicros()))
                .toList();
    }
}
