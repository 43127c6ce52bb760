package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ingest;
import static io.o2lake.format.record.Ingested.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestFraming {
    /** Their brackets and quotes balance, so their end can be found in any layout. */
    static final List<String> BALANCED = List.of(
            "{'a':oops}",
            "{'a':1,}",
            "{a:1}",
            "{'a' 1}",
            "{'a':01}",
            "{'a':'\\x'}",
            "{'a':'tab\there'}",
            "{'a':'say 'hi' now'}",
            "{'a':oops,'b':{'n':9},'c':[{'n':9},{'n':9}]}",
            "{'a':oops,'b':'}{\\'n\\':9}'}",
            "{'a':'{'n':9}'}");

    static final List<String> BROKEN_LINES = List.of(
            "{",
            "{'a':",
            "{'a':'cut",
            "{'a':'cut\\",
            "{'a':[",
            "{'a':[{'n':9},{'n':9}",
            "{'a':{'n':9}",
            "{'a':'5' disk'}",
            "{'a':oops},'b':{'n':9}}",
            "plain text",
            "WARN {'n':9}",
            "[WARN] {'n':9}",
            "42",
            "null",
            "'text'",
            "}");

    static final List<String> BROKEN_PRETTY = List.of(
            "{\n  'a': oops,\n  'b': [\n    {'n': 9},\n    {'n': 9}\n  ]\n}",
            "{\n  'a': 'unclosed,\n  'b':\n    {'n': 9}\n}",
            "{\n  'a': [\n    {'n': 9}},\n    {'n': 9}\n  ]\n}",
            "{\n  'a': [\n    {'n': 9},\n    {'n': 9}",
            "{\n  'a': oops,\n\n  'b': [\n\n    {'n': 9}\n  ]\n}",
            "{\n  'a': 'raw\rline break',\n  'b': [\n    {'n': 9}\n  ]\n}");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'n':1},{'n':2}]",
                "{'n':1}\n{'n':2}\n",
                "{'n':1}{'n':2}",
                "{'n':1} {'n':2}",
                "{'n':1},\n{'n':2},",
                "[{'n':1}]\n[]\n[{'n':2}]",
                "\uFEFF{'n':1}\r\n\r\n \t\r\n{'n':2}",
                "\uFEFF[{'n':1},{'n':2}]",
                "{'n':1}\n\uFEFF{'n':2}",
                "[\n  {\n    'n': 1\n  },\n  {\n    'n': 2\n  }\n]\n",
                "{\r\n\t'n': 1\r\n}\r\n{\r\n\t'n': 2\r\n}"
            })
    void readsLayout(String body) {
        Ingested ingested = ingest(body);
        assertThat(ingested.rows()).isEqualTo(numbered(1, 2));
        assertThat(ingested.refusals().count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \r\n", "[]", "[ ]\n", "\uFEFF"})
    void emptyBodyHasNoRecords(String body) {
        Ingested ingested = ingest(body);
        assertThat(ingested.batches()).isEmpty();
        assertThat(ingested.refusals().count()).isZero();
    }

    @Test
    void keepsIdenticalRecords() {
        assertThat(ingest("{'m':'}{'}".repeat(3)).column("m")).containsExactly("}{", "}{", "}{");
    }

    @ParameterizedTest
    @FieldSource("BALANCED")
    void badRecordCostsOnlyItself(String bad) {
        assertSecondIsRefused("{'n':1}\n" + bad + "\n{'n':3}", 2);
        assertSecondIsRefused("{'n':1}" + bad + "{'n':3}", 1);
        assertSecondIsRefused("[{'n':1}," + bad + ",{'n':3}]", 1);
    }

    @ParameterizedTest
    @FieldSource("BROKEN_LINES")
    void brokenLineCostsOnlyItself(String bad) {
        assertSecondIsRefused("{'n':1}\n" + bad + "\n{'n':3}\n", 2);
        assertSecondIsRefused("{'n':1}\r\n\r\n" + bad + "\r\n\r\n{'n':3}", 3);
    }

    @ParameterizedTest
    @FieldSource("BROKEN_PRETTY")
    void brokenPrettyRecordCostsOnlyItself(String bad) {
        // A carriage return stands for a line break that no printer indents.
        assertSecondIsRefused("{'n':1}\n" + bad.replace('\r', '\n') + "\n{\n  'n': 3\n}", 2);
        assertSecondIsRefused(
                "[\n  {'n':1},\n  " + bad.replace("\n", "\n  ").replace('\r', '\n') + ",\n  {\n    'n': 3\n  }\n]", 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "null", "'a,]'", "[{'n':9},{'n':9}]"})
    void arrayElementMustBeAnObject(String element) {
        assertSecondIsRefused("[{'n':1}," + element + ",{'n':3}]", 1);
    }

    @Test
    void countsEachBadLine() {
        assertThat(ingest("{'a':'cut\ntext\n{'a':\n{'n':4}").refusals().described())
                .extracting(Refusals.Refusal::line)
                .containsExactly(1, 2, 3);
    }

    @Test
    void cutOffArrayKeepsWholeRecordsAndIsReported() {
        String first = "[{'n':1}";
        String body = first + ", {'a':{'n':9},'b':[{'n':9},true,-1.5e3],'c':'\\u00e9'";
        for (int length = first.length(); length <= body.length(); length++) {
            Ingested ingested = ingest(body.substring(0, length));
            assertThat(ingested.rows()).isEqualTo(numbered(1));
            assertThat(ingested.onlyReason()).contains("the array");
        }
    }

    @Test
    void cutOffArrayIsReportedAfterAnotherRefusal() {
        assertThat(ingest("[{'a':oops},{'n':2},").refusals().described())
                .hasSize(2)
                .last()
                .extracting(Refusals.Refusal::reason)
                .isEqualTo("the array is cut off before its end");
    }

    @Test
    void saysSoWhenABadRecordTakesTheRestOfItsArray() {
        Ingested ingested = ingest("[{'n':1},{'a':'5' disk'},{'n':3}]");
        assertThat(ingested.rows()).isEqualTo(numbered(1));
        assertThat(ingested.onlyReason()).contains("no end of the array was found after it");
    }

    @Test
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void skipsBadRecordsInLinearTime() {
        assertThat(ingest(" ".repeat(1_000_000) + "[" + "1,".repeat(200_000) + "1]")
                        .refusals()
                        .count())
                .isEqualTo(200_001);
        assertThat(ingest("{'a':oops" + "\n".repeat(1_000_000) + "  }\n{'n':2}").rows())
                .isEqualTo(numbered(2));
    }

    @Test
    void randomDamageToALineSparesTheOthers() {
        Random random = new Random(4);
        for (int round = 0; round < 3000; round++) {
            StringBuilder line = new StringBuilder("{'a':{'b':[1,{'c':'x\\'y'}]},'d':true,'e':-1.5}");
            line.setCharAt(random.nextInt(line.length()), "{}[]',:\\x\0".charAt(random.nextInt(10)));
            line.setLength(random.nextBoolean() ? line.length() : random.nextInt(1, line.length()));
            String body = "{'n':1}\n" + line + "\n{'n':3}\n{'n':4}";
            assertThat(ingest(body).rows())
                    .as(body)
                    .filteredOn(row -> row.containsKey("n"))
                    .isEqualTo(numbered(1, 3, 4));
        }
    }

    private static void assertSecondIsRefused(String body, int line) {
        Ingested ingested = ingest(body);
        assertThat(ingested.rows()).as(body).isEqualTo(numbered(1, 3));
        assertThat(ingested.refusals().described())
                .as(body)
                .singleElement()
                .asString()
                .startsWith("record 2 (line " + line + "): it ");
    }
}
