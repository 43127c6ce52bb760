package io.o2lake.cli;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.http.HttpConfig;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestHttpConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(HttpConfig.class)
                .setTlsEnabled(false)
                .setCertificate(null)
                .setKey(null));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of("http.tls.enabled", "true", "http.tls.certificate", "a.pem", "http.tls.key", "b.pem"),
                new HttpConfig()
                        .setTlsEnabled(true)
                        .setCertificate(Path.of("a.pem"))
                        .setKey(Path.of("b.pem")));
    }

    @Test
    void testACertificateIsNeverSilentlyUnused(@TempDir Path etc) {
        assertThatThrownBy(() ->
                        Settings.load(etc, Map.of(), Map.of("http.tls.certificate", "a.pem", "http.tls.key", "b.pem")))
                .hasMessageContaining("needs http.tls.enabled=true");
        assertThatThrownBy(
                        () -> Settings.load(etc, Map.of(), Map.of("http.tls.enabled", "true", "http.tls.key", "b.pem")))
                .hasMessageContaining("go together");
    }
}
