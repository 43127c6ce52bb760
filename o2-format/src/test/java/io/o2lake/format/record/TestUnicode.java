package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;
import static io.o2lake.format.record.Ingested.ingest;
import static io.o2lake.format.record.Ingested.json;
import static io.o2lake.format.record.Ingested.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestUnicode {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ff",
                "80",
                "e9",
                "e282",
                "c080",
                "c0af",
                "c1bf",
                "e080af",
                "f08080af",
                "eda080",
                "edb080",
                "eda0bdedb880",
                "f4908080",
                "f7bfbfbf"
            })
    void refusesOnlyTheRecordWithInvalidBytes(String hex) {
        for (String place : List.of(
                "{'v':'a%b'}", "{'v':'%'}", "{'a%b':1}", "{'v':['a%b']}", "{'v':[{'a%b':1}]}", "{'a%b':null}")) {
            for (String frame : List.of("{'n':1}\n%s\n{'n':3}", "[{'n':1},%s,{'n':3}]")) {
                String body = frame.formatted(place);
                int at = body.indexOf('%');
                Ingested ingested = ingest(Bytes.concat(
                        json(body.substring(0, at)), HexFormat.of().parseHex(hex), json(body.substring(at + 1))));
                assertThat(ingested.rows()).as(body).isEqualTo(numbered(1, 3));
                assertThat(ingested.onlyReason()).as(body).contains("UTF-8");
            }
        }
    }

    @Test
    void keepsEveryCharacter() {
        int[] codePoints = IntStream.rangeClosed(' ', Character.MAX_CODE_POINT)
                .filter(codePoint ->
                        Character.getType(codePoint) != Character.SURROGATE && "'\"\\".indexOf(codePoint) < 0)
                .toArray();
        String text = new String(codePoints, 0, codePoints.length);
        Map<String, Object> row = ingest("{'v':'%s','a':['%s'],'%s':'%s'}".formatted(text, text, "k".repeat(256), text))
                .onlyRow();
        List<String> overflowed = new ArrayList<>();
        Overflow.forEachValue(utf8Slice((String) row.get("_all")), value -> overflowed.add(value.toStringUtf8()));
        // Comparing by hand keeps megabytes out of a failure's message.
        assertThat(text.equals(row.get("v"))).as("text").isTrue();
        assertThat(("[\"" + text + "\"]").equals(row.get("a"))).as("array").isTrue();
        assertThat(overflowed.equals(List.of(text))).as("_all").isTrue();
    }

    @Test
    void undoesEscapes() {
        assertThat(ingest("{'v':'\\u0000\\t\\/\\\\\\u00e9\\ud83d\\ude00'}").onlyRow())
                .isEqualTo(Map.of("v", "\0\t/\\é😀"));
    }

    @Test
    void replacesLoneEscapedSurrogate() {
        assertThat(ingest("{'high':'a\\ud83db','low':'\\ude00','last':'a\\ud83d','array':['\\ud83d']}")
                        .onlyRow())
                .isEqualTo(Map.of("high", "a\uFFFDb", "low", "\uFFFD", "last", "a\uFFFD", "array", "[\"\uFFFD\"]"));
    }

    @Test
    void loneEscapedSurrogateInKeyCostsOnlyItsRecord() {
        Ingested ingested = ingest("{'a\\ud83db':1}{'n':2}");
        assertThat(ingested.rows()).isEqualTo(numbered(2));
        assertThat(ingested.onlyReason()).contains("surrogate");
    }

    @Test
    void refusesUtf16() {
        Ingested ingested = ingest("{\"n\":1}".getBytes(StandardCharsets.UTF_16));
        assertThat(ingested.rows()).isEmpty();
        assertThat(ingested.onlyReason()).contains("UTF-8");
    }
}
