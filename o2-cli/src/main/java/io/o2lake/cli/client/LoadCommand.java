package io.o2lake.cli.client;

import static java.util.Objects.requireNonNullElse;

import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Loads JSON, NDJSON or plain text logs, gzipped or not, into the local server.")
public final class LoadCommand implements Callable<Integer> {
    @Mixin
    private DataFolder folder = new DataFolder();

    @Parameters(paramLabel = "FILE", description = "The files; - or none is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--stream", required = true, description = "The stream to load into.")
    private String stream = "";

    @Option(names = "--org", description = "Its organization.")
    private String org = "default";

    @Option(
            names = "--format",
            description = "${COMPLETION-CANDIDATES}. AUTO takes a file for JSON if it starts as JSON does.")
    private LogInput.Format format = LogInput.Format.AUTO;

    /** Exits with 1 if any record was refused. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        StreamName name;
        try {
            name = StreamName.normalized(org, StreamType.LOGS, stream);
        } catch (IllegalArgumentException e) {
            throw new CommandException("Bad organization or stream: " + e.getMessage());
        }
        List<String> sources = files.isEmpty() ? List.of("-") : files;
        for (String source : sources) {
            if (!source.equals("-") && (!Files.isReadable(Path.of(source)) || Files.isDirectory(Path.of(source)))) {
                throw new CommandException(source + " is not a file that can be read");
            }
        }
        Upload upload = new Upload(LocalServer.find(folder), name, System.err);
        try {
            for (String source : sources) {
                load(source, upload);
            }
            upload.await();
        } finally {
            System.out.println(upload.finish());
        }
        return upload.refusedCount() == 0 ? 0 : 1;
    }

    private void load(String source, Upload upload) throws IOException, InterruptedException {
        String label = source.equals("-") ? "standard input" : source;
        // FileInputStream, unlike a channel, can say how much a pipe holds.
        try (InputStream in = source.equals("-") ? System.in : new FileInputStream(source)) {
            LogInput input = new LogInput(in, format);
            for (Optional<LogInput.Piece> piece = input.next(); piece.isPresent(); piece = input.next()) {
                upload.send(label, piece.get());
            }
        } catch (IOException e) {
            throw new CommandException(
                    "Cannot read %s: %s".formatted(label, requireNonNullElse(e.getMessage(), "it is cut off")));
        }
    }
}
