package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What an earlier release stored opens whole. The zip files are never changed: a new format adds one. */
final class TestStoredLakes {
    static List<Path> lakes() throws IOException {
        return MoreFiles.listFiles(StoredLake.FOLDER);
    }

    @ParameterizedTest
    @MethodSource("lakes")
    void testItGivesTheSameAnswers(Path zip, @TempDir Path folder) throws Exception {
        try (ServerProcess server = new ServerProcess(folder, Map.of())) {
            Map<String, String> stored = StoredLake.unpack(zip, server.dataFolder());
            server.start();
            assertThat(StoredLake.answers(server, stored.keySet())).isEqualTo(stored);
            try (Connection reader = server.connect(StoredLake.READER.user(), StoredLake.READER.secret())) {
                assertThat(ServerProcess.query(reader, "SHOW TABLES")).containsExactly(List.of("app"));
            }
            assertThat(server.run("check").succeeded()).contains(": 0 faults, and 0 objects");
            assertThat(server.log()).doesNotContainPattern("(WARN|ERROR)\\t.*\\tio.o2lake");

            server.compact();
            assertThat(server.metrics().get("o2_compaction_merges_total"))
                    .as("merges of stored files with new ones")
                    .isPositive();
            assertThat(StoredLake.answers(server, stored.keySet())).isEqualTo(stored);
        }
    }
}
