package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestSecretsInErrors {
    /** Each would fail before it connects, or else finds its port closed. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "catalog.url=jdbc:postgresql://127.0.0.1:%s/o2?password=hunter2",
                "catalog.url=jdbc:postgresql://127.0.0.1:%s?password=hunter2",
                "catalog.url=postgres://o2:hunter2@127.0.0.1:%s/o2",
                "store.url=s3://key:hunter2/x@127.0.0.1:%s/lake"
            })
    void testAStartThatFailsDoesNotQuoteAPassword(String setting, @TempDir Path folder) throws Exception {
        try (ServerProcess server = new ServerProcess(
                folder,
                Map.of(),
                "--set=" + setting.formatted(ServerProcess.Ports.free().http()))) {
            server.launch();
            assertThat(server.awaitExit()).isOne();
            assertThat(server.log()).containsPattern("o2: .*(catalog|store)").doesNotContain("hunter2");
        }
    }
}
