package io.o2lake.cli;

import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.configuration.testing.ConfigAssertions.assertRecordedDefaults;
import static io.airlift.configuration.testing.ConfigAssertions.recordDefaults;

import io.o2lake.host.SqlConfig;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestSqlConfig {
    @Test
    void testDefaults() {
        assertRecordedDefaults(recordDefaults(SqlConfig.class)
                .setCertificate(null)
                .setKey(null)
                .setCatalogFolder(null)
                .setPluginFolder(null)
                .setWarmUpRounds(50));
    }

    @Test
    void testMapping() {
        assertFullMapping(
                Map.of(
                        "sql.tls.certificate",
                        "/tls/chain.pem",
                        "sql.tls.key",
                        "/tls/key.pem",
                        "sql.catalog-dir",
                        "/catalog",
                        "sql.plugin-dir",
                        "/plugin",
                        "sql.warm-up-rounds",
                        "3"),
                new SqlConfig()
                        .setCertificate(Path.of("/tls/chain.pem"))
                        .setKey(Path.of("/tls/key.pem"))
                        .setCatalogFolder(Path.of("/catalog"))
                        .setPluginFolder(Path.of("/plugin"))
                        .setWarmUpRounds(3));
    }
}
