package io.o2lake.bench;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.NdjsonBodies;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "generate", description = "Writes the benchmark's records as NDJSON.")
final class GenerateCommand implements Callable<Integer> {
    @Mixin
    DatasetOptions data = new DatasetOptions();

    @Option(names = "--output", paramLabel = "FILE", description = "Where to write (standard output)")
    @Nullable
    Path output;

    @Override
    public Integer call() throws IOException {
        Dataset dataset = data.dataset();
        // System.out would hide a closed pipe, and the generator would run on.
        try (OutputStream out =
                output == null ? new FileOutputStream(FileDescriptor.out) : Files.newOutputStream(output)) {
            NdjsonBodies.writeAll(dataset, out);
        }
        return ExitCode.OK;
    }
}
