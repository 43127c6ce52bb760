package io.o2lake.format.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.format.column.TextTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestPatternIndexWriter {
    @ParameterizedTest
    @CsvSource({"0, 0, 0", "3, 0, 1", "500, 20, 1", "60, 9000, 2"})
    void writesAnIndexThatLuceneFindsSoundAndThatHasEachWord(int patternCount, int wordsAPattern, int segments)
            throws IOException {
        TextTable patterns = new TextTable(0);
        for (int pattern = 0; pattern < patternCount; pattern++) {
            int first = pattern * wordsAPattern;
            byte[] text = IntStream.range(first, first + wordsAPattern)
                    .mapToObj(word -> "w" + word + " everyWhere")
                    .collect(joining(" ", "- ", ""))
                    .getBytes(UTF_8);
            patterns.add(text, 0, text.length);
        }
        try (Directory directory = new ByteBuffersDirectory()) {
            PatternIndexWriter.index(patterns, directory);
            try (CheckIndex check = new CheckIndex(directory)) {
                CheckIndex.Status status = check.checkIndex();
                assertThat(status.clean).isTrue();
                assertThat(status.numSegments).isEqualTo(segments);
            }
        }

        int[] rows = IntStream.range(0, Math.max(1, patternCount)).toArray();
        int[] rowPatterns =
                Arrays.stream(rows).map(row -> Math.min(row + 1, patternCount)).toArray();
        PatternIndex index = new PatternIndex(
                PatternIndexWriter.write(patterns, rowPatterns, rows).getBytes(), rows.length);
        for (String word : List.of("everywhere", "every", "where")) {
            assertThat(index.having(new BytesRef(word)).cardinality()).isEqualTo(wordsAPattern == 0 ? 0 : patternCount);
        }
        for (int word = 0; word < patternCount * wordsAPattern; word += wordsAPattern - 1) {
            FixedBitSet expected = index.none();
            expected.set(word / wordsAPattern + 1);
            assertThat(index.having(new BytesRef("w" + word))).isEqualTo(expected);
        }
    }
}
