package io.o2lake.product;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class TestLoadCommand {
    private final ServerProcess server;

    @TempDir
    Path folder;

    TestLoadCommand(ServerProcess server) {
        this.server = server;
    }

    @Test
    void testGzipOnStandardInputWithRefusals() throws Exception {
        Launcher.Result result = server.run(Gzip.compress("""
                {"n":1}
                {"n":2,"cut

                {"n":3}
                plain text
                {"n":4}
                """), "load", "--stream", "Piped-In");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).startsWith("Stored 3 records in default.piped_in and refused 2");
        assertThat(refusals(result)).containsExactly("line 2 of standard input", "line 5 of standard input");
        assertThat(server.column("SELECT n FROM piped_in ORDER BY _seq")).containsExactly(1L, 3L, 4L);
    }

    @Test
    void testFilesOfEachKindKeepTheirOrder() throws Exception {
        Path text = Files.write(folder.resolve("app.log.1.gz"), Gzip.compress("one\r\ntwo\r\n"));
        Path array = Files.writeString(folder.resolve("größe 1.json"), "[{\"message\":\"three\"}]");
        Launcher.Result result = server.run(
                "four".getBytes(UTF_8),
                "load",
                text.toString(),
                array.toString(),
                "-",
                "--stream",
                "kinds",
                "--org",
                "acme");
        assertThat(result.exitCode()).as(result.errors()).isZero();
        assertThat(server.column("SELECT message FROM acme.kinds ORDER BY _timestamp, _seq"))
                .containsExactly("one", "two", "three", "four");
    }

    @Test
    void testAnArrayOfManyRequestsIsWholeAndRefusalsNameItsLines() throws Exception {
        Path file = Files.writeString(
                folder.resolve("large.json"),
                IntStream.rangeClosed(2, 6000)
                        .mapToObj(line -> line == 5000
                                ? "5000"
                                : "  {\"line\":%s,\"message\":\"%s\"}".formatted(line, "word ".repeat(200)))
                        .collect(joining(",\n", "[\n", "\n]\n")));
        Launcher.Result result = server.run("load", file.toString(), "--stream", "large");
        assertThat(refusals(result)).containsExactly("line 5000 of " + file);
        assertThat(server.column("SELECT line FROM large ORDER BY _timestamp, _seq"))
                .isEqualTo(LongStream.rangeClosed(2, 6000)
                        .filter(line -> line != 5000)
                        .boxed()
                        .toList());
    }

    @Test
    void testALineThatIsNotUtf8CostsOnlyItself() throws Exception {
        Launcher.Result result =
                server.run("before\ncafé au lait\nafter\n".getBytes(ISO_8859_1), "load", "--stream", "latin");
        assertThat(refusals(result)).containsExactly("line 2 of standard input");
        assertThat(result.errors()).contains("UTF-8");
        assertThat(server.column("SELECT message FROM latin ORDER BY _seq")).containsExactly("before", "after");
    }

    @Test
    void testAMissingFileStopsTheLoadBeforeItBegins() throws Exception {
        Path present = Files.writeString(folder.resolve("present.log"), "line");
        Path absent = folder.resolve("absent.log");
        assertThat(server.run("load", present.toString(), absent.toString(), "--stream", "never"))
                .isEqualTo(new Launcher.Result(1, "", "o2: %s is not a file that can be read\n".formatted(absent)));
        assertThat(server.column("SHOW TABLES LIKE 'never'")).isEmpty();
    }

    private static List<String> refusals(Launcher.Result result) {
        return Pattern.compile("Refused a record at (.*?): ")
                .matcher(result.errors())
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
