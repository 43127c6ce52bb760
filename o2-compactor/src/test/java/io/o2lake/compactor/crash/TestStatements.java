package io.o2lake.compactor.crash;

import static io.o2lake.ingester.WatchedFiles.Action.SYNC;
import static io.o2lake.ingester.WatchedFiles.Action.WRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Companion;
import io.o2lake.catalog.Erasures;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.MergeJob;
import io.o2lake.catalog.Statements;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Streams;
import io.o2lake.compactor.merge.Merge;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.arrow.ArrowEncoder;
import io.o2lake.format.column.ColumnBuffer;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.lake.erase.Erasure;
import io.o2lake.lake.erase.ErasureConflictException;
import io.o2lake.lake.erase.Places;
import io.o2lake.lake.publish.InsertWriter;
import io.o2lake.lake.publish.Insertion;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.recovery.Recovery;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanSpec;
import io.trino.spi.Page;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.BigintType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** INSERT and DELETE beside merges, the clean-up, and the loss of the catalog. */
class TestStatements extends RecoveryFixture {
    private static final Erasures.Request REQUEST = new Erasures.Request("root", "query", "DELETE");

    private Erasure begin() throws IOException {
        return Erasure.begin(lake.lake(), lake, lake.snapshot("s"), REQUEST);
    }

    private Places find(Erasure erasure, long... values) throws IOException {
        Filter filter = new Filter.In(
                new Column("n", ColumnType.BIGINT), Domain.multipleValues(BigintType.BIGINT, Longs.asList(values)));
        ScanSpec spec = new ScanSpec(erasure.snapshot(), filter, List.of(Column.PLACE), false);
        Places places = new Places();
        try (Scan scan = new Scan(
                lake.lake(), lake, spec, ScanPlanner.plan(lake.lake().catalog(), erasure.snapshot(), filter))) {
            while (!scan.isFinished()) {
                Page page = scan.advance();
                if (page != null) {
                    places.addAll(page.getBlock(0));
                }
            }
        }
        return places;
    }

    private void erase(long... values) throws IOException {
        try (Erasure erasure = begin()) {
            erasure.finish(find(erasure, values));
        }
    }

    /** Writes each value from a writer of its own, into an hour of its own. */
    private List<Insertion.Written> write(Insertion insertion, long... values) throws IOException {
        List<Insertion.Written> parts = new ArrayList<>();
        for (long value : values) {
            ColumnBuffer time = new ColumnBuffer(ColumnType.BIGINT, 0);
            time.setNumber(0, ColumnType.BIGINT, Lakes.hoursAgo(value));
            ColumnBuffer number = new ColumnBuffer(ColumnType.BIGINT, 0);
            number.setNumber(0, ColumnType.BIGINT, value);
            Map<String, ColumnBuffer> columns = ImmutableMap.of(OwnColumns.TIMESTAMP, time, "n", number);
            InsertWriter writer = new InsertWriter(lake.lake(), insertion, Long.MAX_VALUE / 2 + value);
            writer.add(new EncodedBatch(
                    ArrowEncoder.encode(columns, 1), 1, Maps.transformValues(columns, ColumnBuffer::type), 16));
            parts.add(writer.finish());
        }
        return parts;
    }

    private Insertion insertion() {
        return Insertion.begin(lake.snapshot("s").schema(), false);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void erasedRowsStayErased(boolean purged) throws Exception {
        publish(0, 1, 2, 3);
        Lakes.compact(lake);
        publish(3, 4, 5);
        Lakes.compact(lake);
        byte[] backup = Lakes.backUp(lake);
        send(0, 6);
        send(0, 7);
        erase(2, 4, 5, 6);
        if (purged) {
            Lakes.purge(lake);
            assertThat(objects()).hasSize(4);
        }
        assertRows(1, 3, 7);

        recover();
        assertRows(1, 3, 7);
        restore(backup);
        assertSettlesOn(1, 3, 7);
    }

    @Test
    void aFlushOutlivesTheErasureOfItsLastFile() throws Exception {
        send(5, 1);
        send(0, 2);
        erase(2);
        Lakes.purge(lake);
        long published = lake.lake()
                .catalog()
                .wals()
                .progress(lake.ingester().walId(), streamId())
                .orElseThrow()
                .watermark()
                .publishedThrough();
        String walId = lake.ingester().walId();

        assertThat(recover().notes()).isEmpty();
        assertThat(lake.lake()
                        .catalog()
                        .wals()
                        .progress(walId, streamId())
                        .orElseThrow()
                        .watermark()
                        .publishedThrough())
                .isEqualTo(published);
        assertSettlesOn(1);
    }

    @Test
    void noMergeBringsErasedRowsBack() throws Exception {
        publish(0, 1, 2, 3);
        Catalog tables = lake.lake().catalog();
        MergeJob job = tables.jobs().claimDue(Duration.ofHours(1)).orElseThrow();
        List<FileList.Entry> inputs = tables.files().mergeable(job);

        // The DELETE begins while the merge is writing.
        List<Erasure> begun = new ArrayList<>();
        Merge overtaken = new Merge(lake.lake(), job, () -> !begun.add(assertDoesNotThrow(this::begin)));
        assertThat(overtaken.run(inputs)).isEqualTo(Merge.Outcome.LEASE_LOST);
        try (Erasure erasure = begun.getFirst()) {
            publish(7, 4);
            assertThat(tables.jobs().claimDue(Duration.ZERO)).isEmpty();
            assertThatThrownBy(this::begin)
                    .isInstanceOf(ErasureConflictException.class)
                    .hasMessageContaining("another DELETE");
            erasure.finish(find(erasure, 2));
        }
        Set<String> before = objects();
        assertThat(new Merge(lake.lake(), job, () -> false).run(inputs)).isEqualTo(Merge.Outcome.INPUTS_CHANGED);
        assertThat(objects()).isEqualTo(before);

        assertRows(1, 3, 4);
        recover();
        assertSettlesOn(1, 3, 4);
    }

    @Test
    void anErasureThatLosesItsLeaseErasesNothing() throws Exception {
        send(0, 1);
        publish(0, 2, 3);
        try (Erasure erasure = begin()) {
            Places rows = find(erasure, 1, 3);
            lake.lake().catalog().expireLeases();
            assertThatThrownBy(() -> erasure.finish(rows)).isInstanceOf(ErasureConflictException.class);
        }
        assertThat(lake.lake().catalog().erasures().list("default"))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.finishedMicros()).isEmpty();
                    assertThat(entry.request()).isEqualTo(REQUEST);
                });
        assertRows(1, 2, 3);
    }

    @Test
    void aFileThatExpiresMeanwhileStaysExpired() throws Exception {
        send(OLD, 1);
        publish(OLD, 2);
        publish(0, 3, 4);
        try (Erasure erasure = begin()) {
            Places rows = find(erasure, 1, 3);
            expireOldRows();
            erasure.finish(rows);
        }
        assertRows(4);
    }

    @Test
    void untouchedRowGroupsAreKeptWithTheirIndex() throws Exception {
        int size = RowGroupLimits.MAX_ROWS / 2;
        for (int file = 0; file < 3; file++) {
            lake.ingest(
                    "s",
                    IntStream.range(file * size, (file + 1) * size)
                            .mapToObj(n -> "{\"_timestamp\":%s,\"n\":%s,\"log\":\"text\"}"
                                    .formatted(Lakes.hoursAgo(30) + n, n))
                            .collect(joining("\n")));
            lake.flush();
        }
        Lakes.compact(lake);
        erase(LongStream.rangeClosed(0, size).toArray());

        assertThat(lake.files("s"))
                .singleElement()
                .extracting(LakeFile::minMicros)
                .matches(micros -> micros % FileKey.HOUR_MICROS == size + 1);
        assertRows(IntStream.range(size + 1, 3 * size).boxed().toArray());
        assertThat(new Check(lake.lake(), true).run().faults()).isEmpty();
    }

    @Test
    void aRecoveryHasAllOfAnInsertOrNone() throws Exception {
        publish(0, 1);
        Insertion finished = insertion();
        Insertion interrupted = insertion();
        List<Insertion.Written> parts = write(finished, 2, 3, 4);
        write(interrupted, 5, 6);
        write(
                Insertion.begin(
                        Streams.newStream(new StreamName("default", "unborn")).widened(Map.of("n", ColumnType.BIGINT)),
                        true),
                7);
        assertRows(1);
        assertThat(finished.publish(lake.lake(), parts, Companion.NONE)).isEqualTo(Statements.Outcome.PUBLISHED);
        erase(2);

        Recovery.Outcome outcome = recover();
        assertThat(outcome.streams()).isOne();
        assertThat(outcome.notes()).hasSize(3).allMatch(note -> note.contains("its INSERT did not finish"));
        assertSettlesOn(1, 3, 4);
    }

    @Test
    void anInsertsFilesSidecarsAndNamesAreDurableBeforeItIsPublished() throws Exception {
        publish(0, 1);
        Set<Path> unsynced = new HashSet<>();
        files.after = change -> {
            switch (change.action()) {
                case CREATE ->
                    unsynced.addAll(List.of(change.path(), change.path().getParent()));
                case WRITE -> unsynced.add(change.path());
                case SYNC -> unsynced.remove(change.path());
                default -> {}
            }
        };
        assertThat(write(insertion(), 2, 3)).isNotEmpty();
        assertThat(unsynced).isEmpty();
    }

    @Test
    void theCleanUpTakesAnInsertThatHasStopped() throws Exception {
        publish(0, 1);
        Insertion slow = insertion();
        List<Insertion.Written> parts = write(slow, 2, 3);

        Lakes.purge(lake);
        Lakes.purge(lake);
        assertThat(slow.publish(lake.lake(), parts, Companion.NONE)).isEqualTo(Statements.Outcome.TIMED_OUT);
        assertThat(objects()).hasSize(2);
        assertThat(Insertion.marked(lake.store())).isEmpty();
        assertRows(1);
    }
}
