package io.o2lake.product;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Hands one running server to all tests that leave it running, as a start takes seconds. */
final class SharedServer implements ParameterResolver {
    /** Where a test may start the server's mail server. */
    static final int SMTP_PORT = freePort();

    private static int freePort() {
        try {
            return ServerProcess.Ports.free().http();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Running implements AutoCloseable {
        private final Path folder = Files.createTempDirectory("o2");
        private final ServerProcess server = new ServerProcess(
                folder,
                Map.of(),
                "--set=smtp.host=127.0.0.1",
                "--set=smtp.port=" + SMTP_PORT,
                "--set=smtp.security=none",
                "--set=smtp.from=o2@example.com");

        Running() throws IOException, InterruptedException {
            server.start();
        }

        @Override
        public void close() throws IOException {
            server.close();
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.toList().reversed()) {
                    Files.delete(path);
                }
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == ServerProcess.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Running.class).server;
    }
}
