package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.format.Values;
import io.o2lake.format.WrittenFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.trino.spi.predicate.Domain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestDataFiles {
    private static final int[] ROW_GROUPS = {9000, 1, 2049};
    private static final int ROW_COUNT = IntStream.of(ROW_GROUPS).sum();
    private static final Map<String, ColumnType> TYPES = new LinkedHashMap<>();
    private static final Map<String, List<Object>> VALUES = new LinkedHashMap<>();
    private static WrittenFile file;

    @BeforeAll
    static void write() throws IOException {
        Random random = new Random(10);
        for (ColumnType type : ColumnType.values()) {
            for (int distinct : new int[] {1, 40, ROW_COUNT}) {
                for (int nullPercent : new int[] {0, 30, 99}) {
                    add(
                            type + "_" + distinct + "_" + nullPercent,
                            type,
                            Values.random(random, type, ROW_COUNT, distinct, nullPercent / 100.0));
                }
            }
            add(type + "_null", type, Collections.nCopies(ROW_COUNT, null));
        }
        // Runs of nulls of every length, and pages that start anywhere.
        add(
                "null_runs",
                ColumnType.BIGINT,
                column(row -> (int) Math.sqrt(2 * row) % 2 == 0 ? null : (Object) (long) row));
        add(
                "large_or_null",
                ColumnType.VARCHAR,
                column(row -> row % 3 == 0 ? null : "y".repeat(row % 1001 == 1 ? 1 << 20 : 1) + row));
        add("zeros", ColumnType.DOUBLE, column(row -> row % 2 == 0 ? -0.0 : 0.0));
        add("one_nan", ColumnType.DOUBLE, column(row -> row == 5000 ? Double.NaN : row));
        add(
                "message",
                ColumnType.VARCHAR,
                column(row -> row % 3000 == 7 ? "läng " + "xy ".repeat(500_000) + row : "line " + row));
        file = WrittenFile.write(TYPES, VALUES, ROW_GROUPS);
        add("_timestamp", ColumnType.BIGINT, column(WrittenFile::micros));
    }

    private static void add(String name, ColumnType type, List<Object> values) {
        TYPES.put(name.toLowerCase(Locale.ROOT), type);
        VALUES.put(name.toLowerCase(Locale.ROOT), values);
    }

    private static List<Object> column(IntFunction<Object> value) {
        return IntStream.range(0, ROW_COUNT).mapToObj(value).toList();
    }

    @Test
    void duckDbReadsTheSameValues(@TempDir Path folder) throws IOException, SQLException {
        try (Connection duckDb = open(folder);
                Statement statement = duckDb.createStatement()) {
            for (String name : VALUES.keySet()) {
                assertThat(query(statement, "SELECT %s FROM logs ORDER BY _seq".formatted(name)))
                        .as(name)
                        .isEqualTo(VALUES.get(name));
            }
        }
    }

    @Test
    void statisticsHideNoRowFromDuckDb(@TempDir Path folder) throws IOException, SQLException {
        try (Connection duckDb = open(folder);
                Statement statement = duckDb.createStatement()) {
            for (String name : VALUES.keySet()) {
                for (String extreme : List.of("min", "max")) {
                    Object value = query(statement, "SELECT list_%s(list(%s)) FROM logs".formatted(extreme, name))
                            .getFirst();
                    long expected = VALUES.get(name).stream()
                            .filter(other -> isSqlEqual(value, other))
                            .count();
                    try (PreparedStatement count =
                            duckDb.prepareStatement("SELECT count(*) FROM logs WHERE %s = ?".formatted(name))) {
                        count.setObject(1, value);
                        assertThat(values(count.executeQuery()))
                                .as("%s of %s", extreme, name)
                                .containsExactly(expected);
                    }
                }
            }
        }
    }

    private static boolean isSqlEqual(Object left, Object right) {
        return left != null
                && (left.equals(right) || (left instanceof Double x && right instanceof Double y && x - y == 0));
    }

    @Test
    void readsAnyChosenRowsInAnySteps() throws IOException {
        Random random = new Random(11);
        for (int group = 0; group < ROW_GROUPS.length; group++) {
            Rows rows = file.rowGroup(group);
            List<Object> sequences = WrittenFile.readAll(rows, "_seq");
            for (double share : new double[] {1, 0.3, 0.01, 0.0003}) {
                int surelyChosen = random.nextInt(rows.rowCount());
                int[] chosen = IntStream.range(0, rows.rowCount())
                        .filter(row -> random.nextDouble() < share || row == surelyChosen)
                        .toArray();
                for (String name : VALUES.keySet()) {
                    Rows.Cursor cursor = rows.read(name, chosen);
                    List<Object> read = new ArrayList<>();
                    while (read.size() < chosen.length) {
                        read.addAll(Values.of(
                                TYPES.get(name),
                                cursor.next(Math.min(chosen.length - read.size(), 1 + random.nextInt(3000)))));
                    }
                    assertThat(read)
                            .as("%s of row group %s", name, group)
                            .isEqualTo(IntStream.of(chosen)
                                    .mapToObj(row -> VALUES.get(name).get(((Long) sequences.get(row)).intValue()))
                                    .toList());
                }
            }
        }
    }

    @Test
    void boundsHoldEveryValue() throws IOException {
        assertThat(file.bounds().columns()).containsKey("_timestamp");
        for (int group = 0; group < ROW_GROUPS.length; group++) {
            Rows rows = file.rowGroup(group);
            for (String name : VALUES.keySet()) {
                assertHolds(name, rows.bounds(name), WrittenFile.readAll(rows, name));
            }
        }
        VALUES.forEach(
                (name, values) -> Optional.ofNullable(file.bounds().columns().get(name))
                        .ifPresent(bound -> assertHolds(name, bound.toDomain(), values)));
    }

    private static void assertHolds(String name, Domain bounds, List<Object> values) {
        assertThat(values.stream()
                        .filter(value ->
                                !bounds.includesNullableValue(value instanceof String text ? utf8Slice(text) : value))
                        .limit(3))
                .as("values of %s outside %s", name, bounds)
                .isEmpty();
    }

    @Test
    void footerDescribesTheFile() throws IOException {
        DataFile opened = new DataFile(WrittenFile.reader(file.data()));
        assertThat(opened.footerEntries()).containsEntry("origin", "test");
        assertThat(opened.rowGroupCount()).isEqualTo(3);
        assertThat(file.rowGroup(2).rowCount()).isEqualTo(2049);
    }

    private static Connection open(Path folder) throws IOException, SQLException {
        Path path = Files.write(folder.resolve("logs.parquet"), file.data());
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false;threads=1");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE VIEW logs AS FROM read_parquet('%s')".formatted(path));
        }
        return duckDb;
    }

    private static List<Object> query(Statement statement, String sql) throws SQLException {
        return values(statement.executeQuery(sql));
    }

    private static List<Object> values(ResultSet result) throws SQLException {
        try (result) {
            List<Object> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getObject(1));
            }
            return values;
        }
    }
}
