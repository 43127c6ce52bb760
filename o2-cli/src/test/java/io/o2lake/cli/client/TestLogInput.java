package io.o2lake.cli.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestLogInput {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PADDING = "x".repeat(1000);
    // Enough padded records for three pieces.
    private static final int MANY = 5000;

    /** A record, and the line of the file on which the server would report it. */
    private record Sent(long line, JsonNode value) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"n\":0}\n{\"n\":1}\n",
                "{\"n\":0}\r\n\r\n{\"n\":1}",
                "\uFEFF{\"n\":0}\n{\"n\":1}",
                "\n\n  {\"n\":0}{\"n\":1}",
                "[{\"n\":0},{\"n\":1}]",
                "\uFEFF[\r\n  {\r\n    \"n\": 0\r\n  },\r\n  {\r\n    \"n\": 1\r\n  }\r\n]\r\n",
                "[{\"n\":0}]\n[{\"n\":1}]\n"
            })
    void testJsonInEveryShape(String file) throws Exception {
        assertThat(numbers(read(file))).containsExactly(0, 1);
        assertThat(numbers(read(gzip(file), LogInput.Format.AUTO))).containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", "[]", "\uFEFF"})
    void testNothingGivesNoRecord(String file) throws Exception {
        assertThat(read(file)).isEmpty();
    }

    @Test
    void testALineOfTextIsAMessage() throws Exception {
        List<Sent> records = read("\uFEFFfirst \"quoted\" C:\\dir\r\n\r\n \t\n\tat 连接.😀 \u001b[0m \n{\"n\":1}\nlast");
        assertThat(messages(records))
                .containsExactly("first \"quoted\" C:\\dir", "\tat 连接.😀 \u001b[0m ", "{\"n\":1}", "last");
        assertThat(records).extracting(Sent::line).containsExactly(1L, 4L, 5L, 6L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[INFO] ready", "[2026-01-02 03:04:05] ready", "[] ready", "{main} ready", "[", "42"})
    void testBracketsDoNotMakeTextJson(String line) throws Exception {
        assertThat(messages(read(line + "\n"))).containsExactly(line);
    }

    @Test
    void testJsonUnderABannerIsNotTakenForText() {
        assertThatThrownBy(() -> read("Starting up\n{\"n\":0}\n{\"n\":1}\n")).hasMessageContaining("--format json");
    }

    @Test
    void testTheFormatCanBeGiven() throws Exception {
        assertThat(messages(read("{\"n\":1}".getBytes(UTF_8), LogInput.Format.TEXT)))
                .containsExactly("{\"n\":1}");
        assertThat(pieces("banner\n{\"n\":1}".getBytes(UTF_8), LogInput.Format.JSON))
                .singleElement()
                .satisfies(piece -> assertThat(piece.body()).asString(UTF_8).startsWith("banner\n{\"n\":1}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''  | /    | ''  | 1 | 1
            ''  | ''   | ''  | 1 | 0
            [   | ,    | ]   | 1 | 0
            [/  | ',/  ' | /]/ | 2 | 1
            [   | '/, ' | ]   | 1 | 1
            ''  | //   | /   | 1 | 2
            """)
    void testJsonIsCutBetweenRecords(String start, String between, String end, int firstLine, int linesApart)
            throws Exception {
        byte[] file = paddedRecords()
                .collect(joining(between, start, end))
                .replace('/', '\n')
                .getBytes(UTF_8);
        assertThat(pieces(file, LogInput.Format.AUTO)).hasSizeBetween(3, 4);
        List<Sent> records = read(file, LogInput.Format.AUTO);
        assertThat(numbers(records)).isEqualTo(IntStream.range(0, MANY).boxed().toList());
        assertThat(records)
                .allMatch(sent ->
                        sent.line() == firstLine + sent.value().path("n").asLong() * linesApart);
    }

    @Test
    void testAnArrayIsCutRightlyBeforeAnElementThatIsNoRecord() throws Exception {
        byte[] file = paddedRecords()
                .map(record -> record + ",\"" + PADDING + "\"")
                .collect(joining(",", "[", "]"))
                .getBytes(UTF_8);
        assertThat(pieces(file, LogInput.Format.AUTO)).hasSizeBetween(5, 6);
        assertThat(read(file, LogInput.Format.AUTO)).hasSize(2 * MANY);
    }

    @Test
    void testAnArrayThatNeverEndsIsLeftOpenForTheServerToReport() throws Exception {
        byte[] file = paddedRecords().collect(joining(",", "[", "")).getBytes(UTF_8);
        String last = new String(pieces(file, LogInput.Format.AUTO).getLast().body(), UTF_8);
        assertThat(last.strip()).startsWith("[").doesNotEndWith("]").doesNotContain("{}");
    }

    @Test
    void testTextIsCutBetweenLines() throws Exception {
        List<String> lines =
                IntStream.range(0, MANY).mapToObj(n -> n + " é" + PADDING).toList();
        byte[] file = gzip(String.join("\r\n\r\n", lines));
        assertThat(pieces(file, LogInput.Format.AUTO)).hasSizeBetween(3, 4);
        List<Sent> records = read(file, LogInput.Format.AUTO);
        assertThat(messages(records)).isEqualTo(lines);
        assertThat(records.getLast().line()).isEqualTo(2 * MANY - 1);
    }

    @Test
    void testARecordMayBeLargerThanAPiece() throws Exception {
        String large = "x".repeat(5 << 20);
        assertThat(messages(read("a\n" + large + "\nb"))).containsExactly("a", large, "b");
        assertThat(messages(read("[{\"message\":\"a\"},{\"message\":\"%s\"},{\"message\":\"b\"}]".formatted(large))))
                .containsExactly("a", large, "b");
    }

    @Test
    void testAnEndlessRecordIsRefusedByLine() {
        assertThatThrownBy(() -> read("first\n" + "x".repeat(65 << 20)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("line 2");
    }

    @Test
    void testJoinedGzipFilesAreAllRead() throws Exception {
        assertThat(messages(read(Bytes.concat(gzip("one\n"), gzip("two\n")), LogInput.Format.AUTO)))
                .containsExactly("one", "two");
    }

    @Test
    void testACutOffGzipFileGivesItsWholeLinesAndThenFails() throws Exception {
        List<String> lines =
                IntStream.range(0, MANY).mapToObj(n -> "line " + n + " ends").toList();
        byte[] whole = gzip(String.join("\n", lines));
        LogInput input = new LogInput(new ByteArrayInputStream(whole, 0, whole.length / 2), LogInput.Format.AUTO);
        assertThat(lines)
                .startsWith(messages(records(input.next().orElseThrow())).toArray(String[]::new));
        assertThatThrownBy(input::next).isInstanceOf(EOFException.class);
    }

    @Test
    void testUtf16IsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> read("text".getBytes(UTF_16), LogInput.Format.AUTO))
                .hasMessageContaining("iconv -f UTF-16");
    }

    @Test
    void testBytesThatAreNotUtf8AreLeftForTheServerToRefuse() throws Exception {
        assertThat(pieces("café".getBytes(ISO_8859_1), LogInput.Format.AUTO)
                        .getFirst()
                        .body())
                .asString(ISO_8859_1)
                .isEqualTo("{\"message\":\"café\"}\n");
    }

    @Test
    @Timeout(30)
    void testInputThatTricklesIsSentAsItComes() throws Exception {
        try (PipedOutputStream writer = new PipedOutputStream();
                InputStream pipe = new PipedInputStream(writer)) {
            writer.write("[{\"n\":0}".getBytes(UTF_8));
            LogInput input = new LogInput(pipe, LogInput.Format.AUTO);
            assertThat(numbers(records(input.next().orElseThrow()))).containsExactly(0);
            writer.write(",{\"n\":1},{\"n\"".getBytes(UTF_8));
            assertThat(numbers(records(input.next().orElseThrow()))).containsExactly(1);
        }
    }

    @Test
    @Timeout(30)
    void testAShortFirstLineDoesNotWaitForTheNext() throws Exception {
        try (PipedOutputStream writer = new PipedOutputStream();
                InputStream pipe = new PipedInputStream(writer)) {
            writer.write("ok\n".getBytes(UTF_8));
            assertThat(messages(records(
                            new LogInput(pipe, LogInput.Format.AUTO).next().orElseThrow())))
                    .containsExactly("ok");
        }
    }

    private static Stream<String> paddedRecords() {
        return IntStream.range(0, MANY).mapToObj(n -> "{\"n\":%s,\"message\":\"}],{%s\"}".formatted(n, PADDING));
    }

    private static List<Sent> read(String file) throws Exception {
        return read(file.getBytes(UTF_8), LogInput.Format.AUTO);
    }

    private static List<Sent> read(byte[] file, LogInput.Format format) throws Exception {
        List<Sent> records = new ArrayList<>();
        for (LogInput.Piece piece : pieces(file, format)) {
            records.addAll(records(piece));
        }
        return records;
    }

    private static List<LogInput.Piece> pieces(byte[] file, LogInput.Format format) throws Exception {
        // It always has more to say, if only its end, so that no test waits as for input that trickles.
        InputStream prompt = new ByteArrayInputStream(file) {
            @Override
            public synchronized int available() {
                return Math.max(1, super.available());
            }
        };
        LogInput input = new LogInput(prompt, format);
        List<LogInput.Piece> pieces = new ArrayList<>();
        for (Optional<LogInput.Piece> piece = input.next(); piece.isPresent(); piece = input.next()) {
            pieces.add(piece.get());
        }
        return pieces;
    }

    /** Each body must be valid JSON by itself. */
    private static List<Sent> records(LogInput.Piece piece) throws IOException {
        List<Sent> records = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(piece.body())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    records.add(new Sent(
                            piece.linesBefore() + parser.currentTokenLocation().getLineNr(), JSON.readTree(parser)));
                }
            }
        }
        return records;
    }

    private static List<Integer> numbers(List<Sent> records) {
        return records.stream().map(sent -> sent.value().required("n").asInt()).toList();
    }

    private static List<String> messages(List<Sent> records) {
        return records.stream()
                .map(sent -> sent.value().required("message").asText())
                .toList();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
