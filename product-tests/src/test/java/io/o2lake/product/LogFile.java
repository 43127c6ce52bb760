package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A text log, and how many of its lines each of some searches must find. */
record LogFile(Path path, List<String> lines, Map<String, Long> counts) {
    private static final int SAMPLED_LINES = 3;

    static List<LogFile> readAll(Path folder) throws IOException {
        List<LogFile> files = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder, "*.log")) {
            for (Path path : paths) {
                List<String> lines = Files.readAllLines(path);
                files.add(new LogFile(path, lines, countSearches(lines)));
            }
        }
        return files;
    }

    private static Map<String, Long> countSearches(List<String> lines) {
        List<Search.Line> scanned = lines.stream().map(Search.Line::of).toList();
        Random random = new Random(1);
        Map<String, Long> counts = new TreeMap<>();
        for (int sample = 0; sample < SAMPLED_LINES; sample++) {
            for (Search search : Search.drawnFrom(lines.get(random.nextInt(lines.size())), random)) {
                counts.put(
                        search.query(),
                        scanned.stream().filter(search.meaning()).count());
            }
        }
        return counts;
    }

    String stream() {
        return path.getFileName().toString().replace(".log", "").toLowerCase(Locale.ROOT);
    }

    void load(ServerProcess server) throws IOException, InterruptedException {
        Launcher.Result result = server.run("load", path.toString(), "--stream", stream());
        assertThat(result.exitCode()).as(result.errors()).isZero();
        assertThat(result.out())
                .startsWith("Stored %s records in default.%s and refused 0".formatted(lines.size(), stream()));
    }

    void assertStored(ServerProcess server, int copies) throws IOException, SQLException {
        assertThat(server.column("SELECT message FROM %s ORDER BY _timestamp, _seq".formatted(stream())))
                .containsExactlyElementsOf(Collections.nCopies(copies, lines).stream()
                        .flatMap(List::stream)
                        .toList());
        String searches = counts.keySet().stream()
                .map(query -> "SELECT '%1$s', count(*) FROM %2$s WHERE match_all('%1$s')".formatted(query, stream()))
                .collect(joining(" UNION ALL "));
        assertThat(server.query(searches))
                .containsExactlyInAnyOrderElementsOf(counts.entrySet().stream()
                        .map(count -> List.<Object>of(count.getKey(), count.getValue() * copies))
                        .toList());
    }
}
