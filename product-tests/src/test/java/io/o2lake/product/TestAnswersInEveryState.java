package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Real logs and the ingest cases give the same answers from memory, from files, and after a crash. Needs {@code ../shared}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class TestAnswersInEveryState {
    private List<LogFile> files;
    private List<IngestCase> cases;
    private ServerProcess server;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        files = LogFile.readAll(SharedData.require("loghub"));
        cases = IngestCase.readAll(SharedData.require("cases/ingest-and-search.jsonl"));
        assertThat(files).isNotEmpty();
        assertThat(cases).isNotEmpty();
        server = new ServerProcess(folder, Map.of(), "--set", "ingester.flush-age=1h");
        server.start();
        send("first");
    }

    @AfterAll
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @TestFactory
    @Order(1)
    Stream<DynamicTest> testBeforeAFlush() throws Exception {
        assertThat(server.dataFiles()).isEmpty();
        return checks("first");
    }

    @TestFactory
    @Order(2)
    Stream<DynamicTest> testAfterAFlush() throws Exception {
        server.flush();
        assertThat(server.dataFiles()).hasSizeGreaterThanOrEqualTo(files.size() + cases.size());
        return checks("first");
    }

    @TestFactory
    @Order(3)
    Stream<DynamicTest> testAfterAKillAndARestart() throws Exception {
        server.flush();
        List<Path> published = server.dataFiles();
        send("second");
        server.kill();
        assertThat(server.dataFiles()).as("the second copy is in the WAL only").isEqualTo(published);
        server.start();
        return checks("first", "second");
    }

    /** Each copy of a file goes to the same stream, and each copy of a case to a new one. */
    private void send(String copy) throws Exception {
        for (LogFile file : files) {
            file.load(server);
        }
        for (IngestCase each : cases) {
            each.send(server, copy);
        }
    }

    private Stream<DynamicTest> checks(String... copies) {
        return Stream.concat(
                files.stream().map(file -> dynamicTest(file.stream(), () -> file.assertStored(server, copies.length))),
                cases.stream()
                        .map(each -> dynamicTest(each.name(), () -> {
                            for (String copy : copies) {
                                each.assertStored(server, copy);
                            }
                        })));
    }
}
