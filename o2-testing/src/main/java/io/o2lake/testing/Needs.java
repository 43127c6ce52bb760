package io.o2lake.testing;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What a test needs from its machine. Without it the test says so and is skipped; in CI it fails. */
public final class Needs {
    private Needs() {}

    public static <T> T require(Optional<T> found, String what) {
        if (found.isEmpty() && System.getenv("CI") != null) {
            throw new AssertionError("CI lacks " + what);
        }
        return found.orElseGet(() -> Assumptions.abort("Skipped: this test needs " + what));
    }

    /** Looks on the PATH, and then in the given folders. */
    public static Path program(String name, Stream<Path> alsoIn, String what) {
        Stream<Path> path = Splitter.on(File.pathSeparator)
                .splitToStream(requireNonNullElse(System.getenv("PATH"), ""))
                .map(Path::of);
        return require(
                Stream.concat(path, alsoIn)
                        .map(folder -> folder.resolve(name))
                        .filter(Files::isExecutable)
                        .findFirst(),
                what);
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
