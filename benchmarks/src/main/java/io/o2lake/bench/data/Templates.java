package io.o2lake.bench.data;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each service logs: the built-in statements, mixed half and half with a folder's lines if there is one. */
final class Templates {
    private final Map<String, Weighted<Template>> builtInByKind = new HashMap<>();
    private final List<Weighted<Template>> sampleFiles;

    Templates(@Nullable Path textFolder) throws IOException {
        readBuiltIn().forEach((kind, all) -> builtInByKind.put(kind, new Weighted<>(all, Template::weight)));
        sampleFiles = textFolder == null ? List.of() : readSamples(textFolder);
    }

    Template pick(Service service, RandomGenerator random) {
        if (!sampleFiles.isEmpty() && random.nextBoolean()) {
            return sampleFiles
                    .get(Cluster.SERVICES.indexOf(service) % sampleFiles.size())
                    .pick(random);
        }
        return pickBuiltIn(service.kind(), random);
    }

    Template pickRare(RandomGenerator random) {
        return pickBuiltIn("rare", random);
    }

    private Template pickBuiltIn(String kind, RandomGenerator random) {
        return requireNonNull(builtInByKind.get(kind), kind).pick(random);
    }

    private static Map<String, List<Template>> readBuiltIn() throws IOException {
        Map<String, List<Template>> byKind = new HashMap<>();
        for (String line : Resources.readLines(Resources.getResource(Templates.class, "messages.txt"), UTF_8)) {
            if (!line.isBlank() && !line.startsWith("#")) {
                List<String> cells = Splitter.on(" | ").limit(4).splitToList(line);
                byKind.computeIfAbsent(cells.get(0), _ -> new ArrayList<>())
                        .add(Template.parse(
                                Integer.parseInt(cells.get(1)),
                                cells.get(2),
                                cells.get(3).translateEscapes()));
            }
        }
        return byKind;
    }

    private static List<Weighted<Template>> readSamples(Path folder) throws IOException {
        List<Weighted<Template>> samples = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".log"))
                    .sorted()
                    .toList()) {
                // Unlike readString, this accepts bytes that are not UTF-8.
                List<Template> lines = new String(Files.readAllBytes(file), UTF_8)
                        .lines()
                        .filter(line -> !line.isBlank() && SearchWords.areUnambiguousIn(line))
                        .map(Template::imitate)
                        .toList();
                if (!lines.isEmpty()) {
                    samples.add(new Weighted<>(lines, Template::weight));
                }
            }
        }
        checkArgument(!samples.isEmpty(), "no *.log file with usable lines in %s", folder);
        return samples;
    }
}
