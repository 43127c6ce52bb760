package io.o2lake.connector.open;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.lake.cache.CacheConfig;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestJvm {
    static final class Main {
        private Main() {}

        static void main() {
            Jvm.check(new CacheConfig());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--illegal-native-access=deny, 1, add --enable-native-access=ALL-UNNAMED to jvm.config",
        "-Djava.io.tmpdir=/dev/null, 1, add -Djava.io.tmpdir=FOLDER to jvm.config",
        "-Duser.timezone=Europe/Paris, 0, add -Duser.timezone=UTC to jvm.config"
    })
    void testABadOptionIsAnsweredWithTheLineToAdd(String option, int exitCode, String fix) throws Exception {
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-Xmx2g",
                        option,
                        Main.class.getName())
                .redirectErrorStream(true);
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = java.start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains(fix);
        assertThat(process.waitFor()).isEqualTo(exitCode);
    }
}
