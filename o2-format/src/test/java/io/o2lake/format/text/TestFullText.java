package io.o2lake.format.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.format.Values;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.StreamSettings;
import io.trino.spi.block.Block;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TestFullText {
    private static final Block TEXT = FullText.join(
            List.of("log", "message", "_all"),
            List.of(
                    texts("the disk", null, null, ""),
                    texts("full again", null, null, null),
                    texts("{\"host\":\"db\\nmain\",\"zone\":\"west\"}", "{\"a\":\"disk\"}", null, null)),
            4);

    @Test
    void sourcesAreTheStoredFullTextFieldsAndAll() {
        assertThat(FullText.sources(StreamSettings.DEFAULT, Set.of("_all", "host", "message", "log")))
                .containsExactly("log", "message", "_all");
    }

    @Test
    void termsMayLieInDifferentFields() {
        assertThat(matchingRows("disk full main")).containsExactly(0);
        assertThat(matchingRows("disk")).containsExactly(0, 1);
    }

    @Test
    void phraseLiesWithinOneField() {
        assertThat(matchingRows("\"full again\"")).containsExactly(0);
        assertThat(matchingRows("\"disk full\"")).isEmpty();
        assertThat(matchingRows("\"main west\"")).isEmpty();
        assertThat(matchingRows("*diskfull*")).isEmpty();
    }

    @Test
    void keysOfAllAreNotText() {
        assertThat(matchingRows("host")).isEmpty();
    }

    @Test
    void emptyQueryMatchesRowsThatHaveText() {
        assertThat(matchingRows("")).containsExactly(0, 1, 3);
        assertThat(Values.of(ColumnType.VARCHAR, FullText.join(List.of(), List.of(), 2)))
                .containsExactly(null, null);
    }

    private static int[] matchingRows(String query) {
        return IntStream.range(0, TEXT.getPositionCount())
                .filter(row ->
                        !TEXT.isNull(row) && new TextQuery(query).matches(VarcharType.VARCHAR.getSlice(TEXT, row)))
                .toArray();
    }

    private static Block texts(String... values) {
        return Values.column(ColumnType.VARCHAR, Arrays.asList(values)).toBlock(values.length);
    }
}
