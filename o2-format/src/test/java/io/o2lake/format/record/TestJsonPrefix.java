package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ingest;
import static io.o2lake.format.record.Ingested.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestJsonPrefix {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                   | 0  | false
            {'n':1               | 0  | false
            {'n':1}              | 7  | false
            {'n':1} {'m':'}      | 7  | false
            {'n':1}{'m':{'n':2}  | 7  | false
            {'n':1}{'m':tru      | 7  | false
            [{'n':1},{'n':2},{   | 16 | true
            [{'n':1},{'n':x},{   | 16 | true
            """)
    void endsAfterLastWholeRecord(String text, int length, boolean insideArray) throws IOException {
        assertThat(JsonPrefix.of(json(text + "}}"), text.length())).isEqualTo(new JsonPrefix(length, insideArray));
    }

    @Test
    void piecesGiveTheSameRecordsAsTheWhole() throws IOException {
        for (String bad : Iterables.concat(TestFraming.BALANCED, TestFraming.BROKEN_LINES, TestFraming.BROKEN_PRETTY)) {
            assertEveryCutIsHarmless("{'m':'é😀'}\n" + bad.replace('\r', '\n') + "\n{'n':3}\n{'n':4}\n");
        }
        for (String bad : TestFraming.BALANCED) {
            assertEveryCutIsHarmless("[{'n':1}, " + bad + ",\n{'n':3}]");
        }
    }

    private static void assertEveryCutIsHarmless(String text) throws IOException {
        byte[] body = json(text);
        Ingested whole = ingest(body);
        for (int available = 0; available <= body.length; available++) {
            JsonPrefix prefix = JsonPrefix.of(body, available);
            Ingested head =
                    ingest(Bytes.concat(Arrays.copyOf(body, prefix.length()), json(prefix.insideArray() ? "]" : "")));
            Ingested tail = ingest(Bytes.concat(
                    json(prefix.insideArray() ? "[" : ""), Arrays.copyOfRange(body, prefix.length(), body.length)));
            assertThat(Iterables.concat(head.rows(), tail.rows()))
                    .as("%s cut at %s", text, available)
                    .containsExactlyElementsOf(whole.rows());
            assertThat(head.refusals().count() + tail.refusals().count())
                    .as("%s cut at %s", text, available)
                    .isEqualTo(whole.refusals().count());
        }
    }
}
