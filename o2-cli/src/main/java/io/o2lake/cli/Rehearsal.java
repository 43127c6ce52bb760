package io.o2lake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Starts a server in the given folder, sends and queries, and exits. From it {@code ./o2 speed-up} learns which classes a start needs. */
public final class Rehearsal {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        String data = "--data-dir=" + folder.resolve("data");
        PrintStream errors = System.err;
        String[] start;
        try (ServerSocket http = listen();
                ServerSocket grpc = listen();
                ServerSocket sql = listen()) {
            start = new String[] {
                "start",
                data,
                "--http-port=" + http.getLocalPort(),
                "--grpc-port=" + grpc.getLocalPort(),
                "--sql-port=" + sql.getLocalPort(),
                "--set=sql.warm-up-rounds=1"
            };
        }
        Thread.ofPlatform().daemon().start(() -> Runtime.getRuntime().halt(O2.run(errors, start)));
        while (O2.run(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8), "ready", data) != 0) {
            Thread.sleep(POLL_INTERVAL);
        }
        Path rows = Files.writeString(folder.resolve("rows.json"), "{\"level\":\"error\",\"message\":\"disk full\"}");
        if (O2.run(errors, "load", data, "--stream=app", rows.toString()) != 0
                || O2.run(
                                errors,
                                "sql",
                                data,
                                "SELECT * FROM app WHERE match_all('disk') ORDER BY _timestamp DESC LIMIT 9")
                        != 0) {
            Runtime.getRuntime().halt(1);
        }
        // The server then publishes, which has classes of its own.
        System.exit(0);
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
