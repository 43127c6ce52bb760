package io.o2lake.compactor;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import io.o2lake.testing.DuckDb;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestMergedRows extends CompactedLake {
    private static final int HALF_FULL = RowGroupLimits.MAX_ROWS / 2;
    private static final List<String> VALUES = List.of(
            "7", "-3", "2.5", "NaN", "-0.0", "1e300", "-Infinity", "true", "9007199254740993", "\"ünï\"", "\"\"");

    @Test
    void missingColumnsAndWidenedTypesGiveTheSameRows() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 4; round++) {
            for (int file = 0; file < 3; file++) {
                // Column cN takes the first N + 1 values only, and more of them with each file, so its type widens.
                int known = round * 3 + file + 1;
                List<Integer> columns = IntStream.range(0, VALUES.size())
                        .filter(_ -> random.nextInt(3) > 0)
                        .boxed()
                        .toList();
                flush(
                        pastHour.plusSeconds(random.nextInt(3600)),
                        30,
                        _ -> columns.stream()
                                .filter(_ -> random.nextInt(4) > 0)
                                .map(column -> "\"c%s\":%s,"
                                        .formatted(column, VALUES.get(random.nextInt(Math.min(known, column + 1)))))
                                .collect(joining("", "", "\"log\":\"line\"")));
            }
            assertMergingKeepsRows();
            assertThat(rowsByFile()).containsExactly(90L * (round + 1));
        }
        assertThat(lake.snapshot(APP).schema().columns())
                .containsValues(ColumnType.BIGINT, ColumnType.DOUBLE, ColumnType.VARCHAR);
        assertThat(lake.column(APP, "c3")).contains("NaN", "7", null);
        assertThat(duckDb("c10")).isEqualTo(lake.column(APP, "c10"));
        assertThat(duckDb("isnan(c3)"))
                .isEqualTo(Lists.transform(
                        lake.column(APP, "c3"), text -> text == null ? null : Boolean.toString(text.equals("NaN"))));
    }

    @Test
    void largeRowGroupsAreKeptAndSmallOnesJoined() throws Exception {
        flush(
                pastHour,
                HALF_FULL,
                row -> "\"log\":\"%s\",\"only_first\":%s"
                        .formatted(row == 5 ? "request failed" : "ok", row == 9 ? "NaN" : "0.5"));
        flush(pastHour.plusSeconds(1), 2);
        flush(pastHour.plusSeconds(2), HALF_FULL, row -> "\"log\":\"ok\",\"trace_id\":\"t" + row % 999 + "\"");
        assertMergingKeepsRows();

        assertThat(duckDb("file_row_number < " + HALF_FULL + " AND only_first IS NOT NULL"))
                .filteredOn("true"::equals)
                .hasSize(HALF_FULL);
        assertThat(DuckDb.query(
                        "SELECT row_group_num_rows FROM parquet_metadata('%s') WHERE path_in_schema = 'n' ORDER BY row_group_id"
                                .formatted(path())))
                .containsExactly("65536", "20", "65536");
        assertThat(duckDb("trace_id")).isEqualTo(lake.column(APP, "trace_id"));
        assertThat(search("failed")).containsExactly("5", "65540", "65550");
        assertSidecarIsCurrent();
    }

    @Test
    void aLargeRowGroupIsEncodedAnewForOtherIndexesOrTypes() throws Exception {
        flush(
                pastHour,
                HALF_FULL,
                row -> "\"log\":\"ok\",\"user\":%s,\"note\":\"%s\"".formatted(row % 50, row == 3 ? "rare" : "usual"));
        changeSettings(
                _ -> new StreamSettings(Set.of("note"), Set.of("user"), Set.of("n"), List.of(), Set.of(), Map.of(), 0));
        flush(pastHour, HALF_FULL, _ -> "\"code\":12,\"note\":\"usual\"");
        flush(pastHour, 1, _ -> "\"code\":\"none\"");
        assertMergingKeepsRows();

        assertSidecarIsCurrent();
        assertThat(search("rare")).containsExactly("3");
        assertThat(search("ok")).isEmpty();
        assertThat(duckDb("code")).isEqualTo(lake.column(APP, "code"));
    }

    @Test
    void hoursAndPartitionsStayApart() throws Exception {
        IntFunction<String> service =
                row -> "\"service\":" + List.of("\"a\"", "\"a/b\"", "null").get(row % 3);
        flush(pastHour, 3, service);
        changeSettings(old -> new StreamSettings(
                old.fullTextFields(),
                Set.of(),
                Set.of(),
                List.of(new PartitionKey("service", 0)),
                Set.of(),
                Map.of(),
                0));
        for (int file = 0; file < 2; file++) {
            flush(pastHour, 6, service);
            flush(pastHour.minusNanos(1000), 12, service);
        }
        assertMergingKeepsRows();

        assertThat(rowsByFile()).containsExactly(3L, 4L, 4L, 4L, 8L, 8L, 8L);
        assertThat(lake.files(APP))
                .extracting(file -> file.key().date() + file.key().partition())
                .doesNotHaveDuplicates();
        Filter one = new Filter.In(
                new Column("service", ColumnType.VARCHAR), Domain.singleValue(VarcharType.VARCHAR, utf8Slice("a/b")));
        assertThat(lake.column(lake.snapshot(APP), "service", one)).hasSize(13).containsOnly("a/b");
    }

    private void assertMergingKeepsRows() throws IOException {
        StreamSchema stream = lake.snapshot(APP).schema();
        Map<String, List<String>> before = new HashMap<>();
        for (String column : stream.storedColumns(stream.columns().keySet()).keySet()) {
            before.put(column, lake.column(APP, column));
        }
        FileList.Totals totals = catalog.files().totals(stream.id(), Long.MAX_VALUE);
        compactor.compactAll();

        for (Map.Entry<String, List<String>> column : before.entrySet()) {
            assertThat(lake.column(APP, column.getKey())).as(column.getKey()).isEqualTo(column.getValue());
        }
        assertThat(catalog.files().totals(stream.id(), Long.MAX_VALUE))
                .matches(merged -> merged.files() < totals.files())
                .usingRecursiveComparison()
                .ignoringFields("files", "dataBytes", "sidecarBytes")
                .isEqualTo(totals);
    }

    private void assertSidecarIsCurrent() throws IOException {
        LakeFile file = Iterables.getOnlyElement(lake.files(APP));
        try (ObjectStore.Reader data = lake.store().reader(file.key().dataKey(), file.dataBytes(), new ReadStats());
                ObjectStore.Reader index =
                        lake.store().reader(file.key().sidecarKey(), file.sidecarBytes(), new ReadStats())) {
            DataFile footer = new DataFile(data);
            Sidecar sidecar = new Sidecar(index);
            for (int group = 0; group < footer.rowGroupCount(); group++) {
                sidecar.verify(group, index);
            }
            assertThat(sidecar.isCurrent(
                            0,
                            lake.snapshot(APP).schema().settings(),
                            Sets.difference(footer.columns().keySet(), Set.of("trace_id"))))
                    .isTrue();
        }
    }

    private List<String> search(String words) throws IOException {
        return lake.column(lake.snapshot(APP), "n", new Filter.Matches(Column.TEXT, words, false));
    }

    private Path path() {
        return lake.path(Iterables.getOnlyElement(lake.files(APP)).key().dataKey());
    }

    private List<String> duckDb(String expression) throws SQLException {
        return DuckDb.query("SELECT %s FROM read_parquet('%s', file_row_number = true) ORDER BY _seq"
                .formatted(expression, path()));
    }
}
