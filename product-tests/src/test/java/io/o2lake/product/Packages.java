package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import io.o2lake.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What {@code plugin-dist} and {@code stock-trino} have built. */
final class Packages {
    private Packages() {}

    static Path server() {
        return built("plugin-dist/target/o2-server.tar");
    }

    static Path plugin() {
        return built("plugin-dist/target/trino-openobserve.zip");
    }

    static Path stock(String name) {
        return built("product-tests/stock-trino/target/" + name);
    }

    static List<Path> stockClassPath() throws IOException {
        return Splitter.on(':')
                .splitToStream(Files.readString(stock("classpath")).strip())
                .map(Path::of)
                .toList();
    }

    private static Path built(String path) {
        return Needs.require(
                Optional.of(Launcher.CHECKOUT.resolve(path)).filter(Files::exists), path + ", which ./o2 test builds");
    }

    static void unpackPlugin(Path folder) throws IOException {
        try (ZipFile zip = new ZipFile(plugin().toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
            }
        }
    }

    /** Returns the name of every file in a folder's jars. */
    static Set<String> assertNoTestsOrHadoopIn(Path folder) throws IOException {
        Set<String> entries = new HashSet<>();
        for (Path jar : Iterables.filter(
                MoreFiles.listFiles(folder), file -> file.toString().endsWith(".jar"))) {
            assertThat(jar.getFileName().toString()).doesNotContainPattern("test|junit|assertj|duckdb");
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                zip.stream().map(ZipEntry::getName).forEach(entries::add);
            }
        }
        assertThat(entries.stream().filter(name -> name.startsWith("org/apache/hadoop/")))
                .isEmpty();
        return entries;
    }
}
