package io.o2lake.compactor;

import static io.airlift.slice.Slices.utf8Slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.airlift.slice.Slices;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.TraceIndexes;
import io.o2lake.compactor.traces.TraceIndexer;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.sidecar.TraceIndex;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Recovery;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanSpec;
import io.o2lake.lake.scan.ScanStats;
import io.trino.spi.Page;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestTraceIndexes extends CompactedLake {
    private static final int ROWS_A_TRACE = 5;

    private static Filter ids(String... ids) {
        return new Filter.In(
                new Column("trace_id", ColumnType.VARCHAR),
                Domain.multipleValues(
                        VarcharType.VARCHAR,
                        Stream.of(ids).map(Slices::utf8Slice).toList()));
    }

    /** Each of the hours gets a file of two traces, which are numbered on. */
    private void flushHours(int from, int to) throws IOException {
        for (int hour = from; hour < to; hour++) {
            flush(
                    pastHour.plus(Duration.ofHours(hour)),
                    2 * ROWS_A_TRACE,
                    row -> "\"trace_id\":\"t" + row / ROWS_A_TRACE + "\"");
        }
    }

    private List<ScanPart> plan(Snapshot snapshot, Filter filter) {
        return ScanPlanner.plan(lake.lake(), snapshot, filter, LakeFile::decodeBounds, new ScanStats());
    }

    /** Counts the published parts that a lookup reads, once it has found what a scan without the indexes finds. */
    private long partsRead(Snapshot snapshot, Filter filter, int expectedRows) throws IOException {
        List<ScanPart> parts = plan(snapshot, filter);
        long rows = 0;
        try (Scan scan = new Scan(lake.lake(), lake, new ScanSpec(snapshot, filter, List.of(), false), parts)) {
            while (!scan.isFinished()) {
                Page page = scan.advance();
                rows += page == null ? 0 : page.getPositionCount();
            }
        }
        assertThat(lake.column(snapshot, "n", filter)).hasSize(expectedRows);
        assertThat(rows).isEqualTo(expectedRows);
        return parts.stream().filter(ScanPart.Published.class::isInstance).count();
    }

    private long partsRead(String id, int expectedRows) throws IOException {
        return partsRead(lake.snapshot(APP), ids(id), expectedRows);
    }

    /** It also checks that the store has their objects and no others. */
    private List<TraceIndexes.Index> indexes() throws IOException {
        List<TraceIndexes.Index> live =
                catalog.traceIndexes().live(lake.snapshot(APP).schema().id());
        assertThat(lake.store().list(TraceIndexes.ROOT).keySet())
                .containsExactlyInAnyOrderElementsOf(Lists.transform(live, TraceIndexes.Index::key));
        return live;
    }

    private TraceIndexer indexer() {
        return new TraceIndexer(lake.lake(), Duration.ofHours(1), () -> false);
    }

    @Test
    void findsATraceInEveryStateOfItsRows() throws IOException {
        flushHours(0, 12);
        compactor.compactAll();
        assertThat(partsRead("t3", 5)).isOne();
        assertThat(partsRead("t3x", 0)).isZero();
        Snapshot early = lake.snapshot(APP);

        lake.ingest(APP, "{\"_timestamp\":\"%s\",\"trace_id\":\"t3\"}".formatted(pastHour));
        assertThat(partsRead("t3", 6)).isOne();
        lake.flush();
        flush(pastHour.plus(Duration.ofHours(1)), 1, _ -> "\"trace_id\":\"t3\"");
        assertThat(partsRead("t3", 7)).isEqualTo(3);
        indexer().indexAll();
        assertThat(partsRead("t3", 7)).isEqualTo(3);
        compactor.compactAll();

        assertThat(partsRead("t3", 7)).isEqualTo(2);
        assertThat(partsRead(early, ids("t3"), 5)).isPositive();
        assertThat(indexes()).hasSize(1);
    }

    @Test
    void isUsedOnlyWhereEveryRowNeedsAnId() throws IOException {
        flushHours(0, 4);
        flush(pastHour.plus(Duration.ofHours(4)), 3, _ -> "\"log\":\"untraced\"");
        compactor.compactAll();
        Snapshot snapshot = lake.snapshot(APP);
        Column id = new Column("trace_id", ColumnType.VARCHAR);

        assertThat(partsRead(snapshot, new Filter.Or(List.of(ids("t0"), ids("t7", "t6"))), 15))
                .isEqualTo(2);
        assertThat(partsRead(
                        snapshot,
                        new Filter.Or(List.of(ids("t0"), new Filter.Matches(Column.TEXT, "untraced", false))),
                        8))
                .isEqualTo(5);
        assertThat(partsRead(
                        snapshot, new Filter.In(id, Domain.singleValue(VarcharType.VARCHAR, utf8Slice("t0"), true)), 8))
                .isEqualTo(2);
    }

    @Test
    void anIdOutlastsAChangeOfType() throws IOException {
        flush(pastHour, 2, row -> "\"trace_id\":" + (12 + row));
        compactor.compactAll();
        flush(pastHour.plus(Duration.ofHours(1)), 1, _ -> "\"trace_id\":\"12\"");
        compactor.compactAll();

        assertThat(partsRead("12", 2)).isEqualTo(2);
        assertThat(partsRead("14", 0)).isZero();
    }

    @Test
    void namesRowGroupsAndKeepsALargeIndexApart() throws IOException {
        int rows = RowGroupLimits.MAX_ROWS * 3 / 5;
        for (int file = 0; file < 2; file++) {
            flush(pastHour, rows, row -> "\"trace_id\":\"x" + row + "\"");
        }
        compactor.compactAll();
        assertThat(rowsByFile()).containsExactly(2L * rows);

        assertThat(plan(lake.snapshot(APP), ids("x" + rows)))
                .filteredOn(ScanPart.Published.class::isInstance)
                .singleElement()
                .satisfies(
                        part -> assertThat(((ScanPart.Published) part).shares()).isEqualTo(2));
        assertThat(partsRead(lake.snapshot(APP), ids("x0", "x" + (2 * rows - 1)), 2))
                .isEqualTo(2);
        for (int hour = 1; hour < 4; hour++) {
            flushHours(hour, hour + 1);
            compactor.compactAll();
            assertThat(indexes()).hasSize(2);
        }
        assertThat(partsRead("x7", 1)).isOne();
    }

    @Test
    void waitsForAFileToOutliveTheFirstMerges() throws Exception {
        flushHours(0, 2);
        indexer().indexDue();
        assertThat(indexes()).isEmpty();

        pass(Duration.ofMinutes(2));
        indexer().indexDue();
        assertThat(indexes()).hasSize(1);
    }

    @Test
    void followsRetentionSettingsAndDeletion() throws IOException {
        flushHours(-100, -96);
        flushHours(0, 2);
        compactor.compactAll();
        changeSettings(settings -> settings.withRetentionDays(4));
        compactor.compactAll();
        assertThat(indexes())
                .singleElement()
                .extracting(TraceIndexes.Index::records)
                .isEqualTo(20L);
        assertThat(partsRead("t0", 0)).isZero();
        assertThat(partsRead("t8", 5)).isOne();

        changeSettings(old -> new StreamSettings(Set.of(), Set.of(), Set.of(), List.of(), Set.of(), Map.of(), 4));
        compactor.compactAll();
        assertThat(indexes()).isEmpty();
        changeSettings(_ -> StreamSettings.DEFAULT);
        compactor.compactAll();
        assertThat(indexes()).hasSize(1);

        lake.delete(lake.snapshot(APP).schema().id());
        compactor.compactAll();
        assertThat(lake.store().list(TraceIndexes.ROOT)).isEmpty();
    }

    @Test
    void aDamagedIndexChangesNoAnswerAndIsMadeAgain() throws IOException {
        flushHours(0, 4);
        compactor.compactAll();
        Files.write(lake.path(indexes().getFirst().key()), new byte[TraceIndex.PAGE_BYTES]);
        assertThat(partsRead("t3", 5)).isPositive();
        compactor.compactAll();
        assertThat(partsRead("t3x", 0)).isZero();

        // This time the next build is the first to notice.
        Files.delete(lake.path(indexes().getFirst().key()));
        flushHours(4, 5);
        compactor.compactAll();
        assertThat(indexes())
                .singleElement()
                .extracting(TraceIndexes.Index::records)
                .isEqualTo(50L);
        assertThat(partsRead("t3", 5)).isOne();
    }

    @Test
    void aDamagedFileStaysOutSoThatItsQueriesFail() throws IOException {
        flushHours(0, 3);
        Files.write(lake.path(lake.files(APP).getFirst().key().dataKey()), new byte[10]);
        compactor.compactAll();

        assertThat(indexes())
                .singleElement()
                .extracting(TraceIndexes.Index::records)
                .isEqualTo(20L);
        assertThatThrownBy(() -> partsRead("t5", 5)).isInstanceOf(UnreadableDataException.class);
    }

    @Test
    void aFailedWriteLeavesNothing() throws IOException {
        flushHours(0, 2);
        TraceIndexer indexer = indexer();
        lake.store().failWrites = true;
        assertThatThrownBy(indexer::indexAll).hasMessageContaining("No space");
        assertThat(catalog.traceIndexes().keys()).isEmpty();

        lake.store().failWrites = false;
        indexer.indexAll();
        assertThat(indexes()).hasSize(1);
    }

    @Test
    void aLookupSurvivesTheReplacementOfItsIndex() throws IOException {
        flushHours(0, 3);
        compactor.compactAll();
        Snapshot snapshot = lake.snapshot(APP);
        Map<Long, BitSet> stale = Map.of(indexes().getFirst().id(), new BitSet());
        flushHours(3, 4);
        compactor.compactAll();

        assertThat(catalog.traceIndexes().candidates(snapshot, Long.MIN_VALUE, Long.MAX_VALUE, stale))
                .hasSize(3);
    }

    @Test
    void aRecoveredLakeGetsNewIndexes() throws IOException {
        flushHours(0, 4);
        compactor.compactAll();
        String lost = indexes().getFirst().key();
        lake.close();
        lake = new TestingLake(
                folder,
                TestingLake.onlyWhenAsked(),
                new LakeConfig(),
                Database.open(new CatalogConfig(), folder.resolve("new.sqlite")));
        catalog = lake.lake().catalog();
        Recovery.run(lake.lake());
        lake.start();
        assertThat(partsRead("t3", 5)).isPositive();

        newCompactor().compactAll();

        assertThat(indexes())
                .singleElement()
                .extracting(TraceIndexes.Index::key)
                .isNotEqualTo(lost);
        assertThat(partsRead("t3", 5)).isOne();
    }
}
