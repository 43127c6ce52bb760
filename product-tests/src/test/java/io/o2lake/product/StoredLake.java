package io.o2lake.product;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A data folder in a zip file, beside the answers that the release which wrote it gave. */
final class StoredLake {
    static final Path FOLDER = Launcher.CHECKOUT.resolve("product-tests/src/test/lakes");
    static final Tenants.Login READER = new Tenants.Login("reader", "a password of no worth");

    private static final List<String> KEPT = List.of("db", "lake", "wal");
    private static final String ANSWERS = "answers.json";

    private StoredLake() {}

    /** By query. */
    static Map<String, String> answers(ServerProcess server, Collection<String> queries)
            throws IOException, SQLException {
        Map<String, String> answers = new LinkedHashMap<>();
        for (String query : queries) {
            answers.put(query, server.query(query).toString());
        }
        return answers;
    }

    static void pack(Path dataFolder, Map<String, String> answers, Path zip) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", true))) {
            for (String kept : KEPT) {
                copy(dataFolder.resolve(kept), archive.getPath(kept));
            }
            Files.writeString(
                    archive.getPath(ANSWERS),
                    SearchApi.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(answers));
        }
    }

    static Map<String, String> unpack(Path zip, Path dataFolder) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(zip)) {
            for (String kept : KEPT) {
                copy(archive.getPath(kept), dataFolder.resolve(kept));
            }
            return SearchApi.JSON.readerForMapOf(String.class).readValue(Files.readString(archive.getPath(ANSWERS)));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }
}
