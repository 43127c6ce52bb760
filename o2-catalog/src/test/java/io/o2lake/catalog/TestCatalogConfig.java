package io.o2lake.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.configuration.ConfigurationFactory;
import io.airlift.configuration.testing.ConfigAssertions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestCatalogConfig {
    @Test
    void defaults() {
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(CatalogConfig.class)
                .setUrl(null)
                .setUser(null)
                .setPassword(null));
    }

    @Test
    void names() {
        ConfigAssertions.assertFullMapping(
                Map.of(
                        "catalog.url",
                        "jdbc:postgresql://127.0.0.1/o2",
                        "catalog.user",
                        "ann",
                        "catalog.password",
                        "word"),
                new CatalogConfig()
                        .setUrl("jdbc:postgresql://127.0.0.1/o2")
                        .setUser("ann")
                        .setPassword("word"));
    }

    @Test
    void onlyPostgresUrlsAreTaken() {
        assertThatThrownBy(() -> new ConfigurationFactory(Map.of("catalog.url", "postgres://127.0.0.1/o2"))
                        .build(CatalogConfig.class))
                .hasMessageContaining("must start with jdbc:postgresql://");
    }
}
