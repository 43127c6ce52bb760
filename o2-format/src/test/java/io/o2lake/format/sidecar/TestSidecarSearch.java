package io.o2lake.format.sidecar;

import static io.airlift.slice.Slices.utf8Slice;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.Slice;
import io.o2lake.format.RandomText;
import io.o2lake.format.RangeReader;
import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.WrittenFile;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.text.TextQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestSidecarSearch {
    /** A row group's texts in stored order, with its index. */
    private record Indexed(List<Slice> texts, Sidecar sidecar, int group, PatternIndex patterns, RangeReader source) {
        static Indexed of(WrittenFile file, int group) throws IOException {
            RangeReader source = WrittenFile.reader(file.sidecar());
            Sidecar sidecar = new Sidecar(source);
            List<Slice> texts = WrittenFile.readAll(file.rowGroup(group), "message").stream()
                    .map(text -> text == null ? null : utf8Slice((String) text))
                    .toList();
            return new Indexed(texts, sidecar, group, sidecar.readPatterns(group, source), source);
        }

        TextSearch.Candidates search(String query) throws IOException {
            return sidecar.search(new TextQuery(query), group, patterns, source);
        }

        /** Returns how many rows match. */
        int assertBracketsMatcher(String query) throws IOException {
            TextSearch.Candidates candidates = search(query);
            TextQuery matcher = new TextQuery(query);
            int count = 0;
            List<String> wrong = new ArrayList<>();
            for (int row = 0; row < texts.size(); row++) {
                Slice text = texts.get(row);
                boolean matches = text != null && matcher.matches(text);
                count += matches ? 1 : 0;
                if (matches
                        ? !candidates.possible().get(row)
                        : candidates.certain().get(row)) {
                    wrong.add(
                            (matches ? "missed: " : "wrongly certain: ") + (text == null ? null : text.toStringUtf8()));
                }
            }
            assertThat(wrong).as(query).isEmpty();
            return count;
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 40, 6000", "2, 400, 2500", "3, 6500, 300"})
    void matchingRowsLieBetweenCertainAndPossible(long seed, int rowCount, int queryCount) throws IOException {
        RandomText random = new RandomText(seed);
        List<Object> texts = IntStream.range(0, 2 * rowCount)
                .<Object>mapToObj(row -> row % 11 == 0 ? null : random.text())
                .toList();
        WrittenFile file = write(texts, rowCount, rowCount);
        int selectiveQueries = 0;
        for (int group = 0; group < 2; group++) {
            Indexed indexed = Indexed.of(file, group);
            for (int round = 0; round < queryCount / 2; round++) {
                Object aim = texts.get(group * rowCount + round * 37 % rowCount);
                int matches = indexed.assertBracketsMatcher(random.query(aim == null ? random.text() : (String) aim));
                selectiveQueries += matches > 0 && matches < rowCount / 2 ? 1 : 0;
            }
        }
        assertThat(selectiveQueries).isGreaterThan(queryCount / 4);
    }

    @Test
    void decidesWordsAndNarrowsIds() throws IOException {
        int rowCount = RowGroupLimits.MAX_ROWS;
        List<Object> texts = IntStream.range(0, rowCount)
                .<Object>mapToObj(row -> (row % 4 == 0 ? "DiskFull" : "served") + " req" + row + " build9000")
                .toList();
        Indexed indexed = Indexed.of(write(texts, rowCount), 0);
        assertThat(indexed.search("full").certain().cardinality()).isEqualTo(rowCount / 4);
        assertThat(indexed.search("full").possible().cardinality()).isEqualTo(rowCount / 4);
        assertThat(indexed.search("absent").possible().cardinality()).isZero();
        assertThat(indexed.assertBracketsMatcher("build9000")).isEqualTo(rowCount);
        for (int row : new int[] {0, 70_001, rowCount - 1}) {
            assertThat(indexed.assertBracketsMatcher("req" + row)).isOne();
            FixedBitSet possible = indexed.search("req" + row).possible();
            assertThat(possible.cardinality()).isLessThan(rowCount / 4);
        }
    }

    @Test
    void findsTokensTooLongForADictionary() throws IOException {
        String token = "x".repeat(40_000);
        Indexed indexed = Indexed.of(write(List.of(token + "y", token + "z"), 2), 0);
        assertThat(indexed.assertBracketsMatcher(token + "y")).isOne();
        assertThat(indexed.assertBracketsMatcher("*xz")).isOne();
    }

    @Test
    void rowsWithoutTextMatchNothing() throws IOException {
        Indexed indexed = Indexed.of(write(Arrays.asList(null, "", null), 3), 0);
        assertThat(indexed.assertBracketsMatcher("")).isOne();
        assertThat(indexed.search("").possible().cardinality()).isOne();
        assertThat(indexed.search("*a* 123").possible().cardinality()).isZero();
    }

    @Test
    void coversOnlyTheColumnsThatItIndexed() throws IOException {
        Sidecar sidecar = Indexed.of(write(List.of("text"), 1), 0).sidecar();
        assertThat(sidecar.covers(List.of("message"))).isTrue();
        assertThat(sidecar.covers(List.of("message", "log"))).isFalse();
    }

    private static WrittenFile write(List<Object> texts, int... rowGroupSizes) throws IOException {
        return WrittenFile.write(Map.of("message", ColumnType.VARCHAR), Map.of("message", texts), rowGroupSizes);
    }
}
