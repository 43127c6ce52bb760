package io.o2lake.bench;

import io.o2lake.bench.data.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class DatasetOptions {
    @Option(names = "--records", paramLabel = "N", description = "Records to generate (${DEFAULT-VALUE})")
    long records = 5_000_000;

    @Option(names = "--seed", paramLabel = "N", description = "Seed of the generator (${DEFAULT-VALUE})")
    long seed = 1;

    @Option(
            names = "--end",
            paramLabel = "TIME",
            description = "End of the four hours of logs, like 2026-01-01T12:00:00Z (the start of this hour)")
    Instant end = Instant.now().truncatedTo(ChronoUnit.HOURS);

    @Option(
            names = "--text-folder",
            paramLabel = "DIR",
            description = "Take half of the messages from the *.log files in this folder")
    @Nullable
    Path textFolder;

    Dataset dataset() throws IOException {
        return new Dataset(seed, records, end, textFolder);
    }
}
