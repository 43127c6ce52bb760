package io.o2lake.connector.open;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.lake.DataLayout;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.store.LocalStore;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestOpenedLake {
    @TempDir
    Path folder;

    @Test
    void testEachMistakeIsRefusedWithItsFixAndCreatesNothing() {
        String typo = folder.resolve("typo").toString();
        String url = "jdbc:postgresql://127.0.0.1/o2";
        assertRefused(Map.of(), "set catalog.url and store.url");
        assertRefused(Map.of("catalog.url", url, "store.url", ""), "set catalog.url and store.url");
        assertRefused(Map.of("data-dir", typo), "check data-dir");
        assertRefused(Map.of("catalog.url", url, "store.url", typo), "check store.url");
        assertRefused(Map.of("catalog.uri", url), "no setting 'catalog.uri'. There are cache.dir, ");
        assertRefused(Map.of("ingester.flush-age", "1s"), "no setting 'ingester.flush-age'");
        assertRefused(Map.of("catalog.url", "jdbc:postgresql://o2:hunter2@db/o2"), "they have settings of their own");
        assertRefused(Map.of("catalog.url", "postgres://db/o2?password=hunter2"), "must start with jdbc:postgresql://");
        assertRefused(Map.of("cache.page-size", "12"), "cache.page-size");
        assertRefused(Map.of("cache.page-size", "1PB"), "raise -Xmx in jvm.config");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void testACatalogWithoutALakeOrWithAnothersStoreIsRefused(@TempDir Path other) throws IOException {
        DataLayout layout = new DataLayout(folder);
        try (Database database = Database.open(new CatalogConfig(), layout.catalog())) {
            Lake lake =
                    new Lake(new Catalog(database), new LocalStore(layout.lake(), new LakeConfig()), new LakeConfig());
            assertRefused(Map.of("data-dir", folder.toString()), "belongs to no lake yet");
            new Descriptions(lake).attach();
        }
        assertRefused(
                Map.of("data-dir", folder.toString(), "store.url", other.toString()),
                "does not hold this catalog's lake");

        OpenedLake opened = OpenedLake.open("eu", Map.of("data-dir", folder.toString(), "root-user", "Admin"));
        assertThat(opened.principal("admin").isRoot()).isTrue();
        assertThat(opened.principal("root@example.com").mayQuery()).isFalse();
        opened.close();
    }

    @Test
    void testItWorksOnlyInTheTrinoThatItWasBuiltFor() {
        ConnectorContext older = new ConnectorContext() {
            @Override
            public String getSpiVersion() {
                return "482";
            }
        };
        assertThatThrownBy(() -> Iterables.getOnlyElement(new OpenObservePlugin().getConnectorFactories())
                        .create("eu", Map.of(), older))
                .hasMessageContaining("only in Trino 483, and this is 482");
    }

    private static void assertRefused(Map<String, String> settings, String words) {
        assertThatThrownBy(() -> OpenedLake.open("eu", settings))
                .isInstanceOf(TrinoException.class)
                .hasNoCause()
                .hasMessageContainingAll("eu.properties", words)
                .hasMessageNotContainingAny("hunter2", "io.o2lake");
    }
}
