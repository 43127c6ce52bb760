package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Needs;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A configuration from docs/shippers.md, pointed at a test's server, and Debian's programs to run it with. */
final class DocumentedShipper implements AutoCloseable {
    private final Process process;
    private final Path log;

    static String configuration(String heading, ServerProcess server) throws IOException {
        Matcher block = Pattern.compile("(?s)\n## " + heading + "\n.*?```\\w+\n(.*?)```")
                .matcher(Files.readString(Launcher.CHECKOUT.resolve("docs/shippers.md")));
        assertThat(block.find()).as("docs/shippers.md configures " + heading).isTrue();
        return block.group(1)
                .replace("http://127.0.0.1:5080", server.url())
                .replace("USER", server.user())
                .replace("SECRET", server.password())
                .replace("BASE64", base64(server));
    }

    static String base64(ServerProcess server) throws IOException {
        return Base64.getEncoder().encodeToString((server.user() + ":" + server.password()).getBytes(UTF_8));
    }

    /** The folder that a program is installed or unpacked in, which is the one that has {@code usr}. */
    static Path root(String program, String module) throws IOException {
        Path root = Needs.program(program, Stream.of(Path.of("/usr/sbin")), "Debian's " + program)
                .resolve("../../..")
                .normalize();
        folderOf(root, module);
        return root;
    }

    static Path folderOf(Path root, String module) throws IOException {
        try (Stream<Path> files = Files.find(root.resolve("usr/lib"), 3, (file, _) -> file.endsWith(module))) {
            return Needs.require(files.findFirst(), "the module " + module).getParent();
        }
    }

    DocumentedShipper(Path root, Path folder, String program, String... arguments) throws IOException {
        log = folder.resolve(program + ".out");
        ProcessBuilder command = new ProcessBuilder(
                        root.resolve("usr/sbin/" + program).toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.command().addAll(List.of(arguments));
        command.environment().clear();
        command.environment().put("LD_LIBRARY_PATH", libraryFolders(root));
        process = command.start();
    }

    private static String libraryFolders(Path root) throws IOException {
        List<String> folders = new ArrayList<>();
        for (Path parent : List.of(root.resolve("lib"), root.resolve("usr/lib"))) {
            if (Files.isDirectory(parent)) {
                try (DirectoryStream<Path> found = Files.newDirectoryStream(parent, "{*-linux-gnu,syslog-ng}")) {
                    found.forEach(folder -> folders.add(folder.toString()));
                }
            }
        }
        return String.join(":", folders);
    }

    void assertRunning() throws IOException {
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
