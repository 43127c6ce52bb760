package io.o2lake.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestOtherCatalogs {
    @TempDir
    Path folder;

    @Test
    void testAFileAsEditorsWriteItKeepsOnlyTrinosProperties() throws IOException {
        Files.writeString(
                folder.resolve("pg.properties"), "\uFEFFconnector.name=postgresql \r\nreadable-by=Acme, globex,\r\n");
        Files.writeString(folder.resolve("pg.properties.bak"), "");
        assertThat(OtherCatalogs.of(new SqlConfig().setCatalogFolder(folder)).byName())
                .isEqualTo(Map.of(
                        "pg",
                        new OtherCatalogs.Entry(Map.of("connector.name", "postgresql"), Set.of("acme", "globex"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openobserve | connector.name=tpch                                 | Rename
            system      | connector.name=tpch                                 | Rename
            My Lake     | connector.name=tpch                                 | Rename
            eu          | data-dir=/srv                                       | needs a connector.name
            eu          | connector.name=openobserve;readable-by=acme         | must name a lake
            eu          | connector.name=openobserve;data-dir=/a;root-user=me | no root-user
            """)
    void testABadFileIsRefusedByName(String name, String lines, String words) throws IOException {
        Path file = Files.writeString(folder.resolve(name + ".properties"), lines.replace(';', '\n'));
        assertThatThrownBy(() -> OtherCatalogs.of(new SqlConfig().setCatalogFolder(folder)))
                .hasMessageContainingAll(file.toString(), words);
    }

    @Test
    void testAMissingFolderIsRefusedByItsSetting() {
        Path absent = folder.resolve("absent");
        assertThatThrownBy(() -> OtherCatalogs.of(new SqlConfig().setCatalogFolder(absent)))
                .hasMessageContaining("sql.catalog-dir");
        assertThatThrownBy(() -> OtherCatalogs.of(new SqlConfig().setPluginFolder(absent)))
                .hasMessageContaining("sql.plugin-dir");
    }
}
