package io.o2lake.connector;

import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanSpec;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.type.BigintType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands a scan's pages to the engine or, for a counted table, their number of rows. */
final class LakePageSource implements ConnectorPageSource {
    private final Scan scan;
    private final List<LakeColumn> columns;
    private final boolean counted;
    private long rowCount;
    private boolean finished;

    LakePageSource(
            Lake lake,
            FreshRows freshRows,
            LakeTable table,
            LakeSplit split,
            List<LakeColumn> columns,
            boolean allowPartial) {
        this.columns = List.copyOf(columns);
        this.counted = table.counted();
        this.rowCount = split.countedRows();

        List<Column> read =
                counted ? List.of() : columns.stream().map(LakeColumn::column).toList();
        this.scan = new Scan(
                lake,
                freshRows,
                new ScanSpec(table.snapshot(), table.filter(), read, allowPartial),
                split.work().parts());
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        if (finished) {
            return null;
        }
        Page page = LakeErrorCode.<@Nullable Page>coded(scan::advance);
        finished = scan.isFinished();
        if (counted) {
            rowCount += page == null ? 0 : page.getPositionCount();
            return finished ? toPage(1, _ -> RunLengthEncodedBlock.create(BigintType.BIGINT, rowCount, 1)) : null;
        }
        return page == null
                ? null
                : toPage(
                        page.getPositionCount(),
                        channel -> columns.get(channel).holdsTime()
                                ? Timestamps.toSql(page.getBlock(channel))
                                : page.getBlock(channel));
    }

    private SourcePage toPage(int positionCount, IntFunction<Block> channels) {
        return SourcePage.create(new Page(
                positionCount,
                IntStream.range(0, columns.size()).mapToObj(channels).toArray(Block[]::new)));
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long getCompletedBytes() {
        return scan.reads().bytes();
    }

    @Override
    public long getReadTimeNanos() {
        return scan.reads().nanos();
    }

    @Override
    public Metrics getMetrics() {
        return scan.unreachableIngesters() == 0
                ? Metrics.EMPTY
                : new Metrics(Map.of("unreachableIngesters", new LongCount(scan.unreachableIngesters())));
    }

    @Override
    public void close() throws IOException {
        scan.close();
    }
}
