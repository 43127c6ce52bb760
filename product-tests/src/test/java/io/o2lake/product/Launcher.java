package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the checkout's {@code o2} script. */
final class Launcher {
    static final Path CHECKOUT = Path.of(System.getProperty("o2.checkout"));
    static final Duration PATIENCE = Duration.ofMinutes(2);

    record Result(int exitCode, String out, String errors) {
        /** What a command printed that went well, and so had nothing to complain of. */
        String succeeded() {
            assertThat(exitCode).as(out + errors).isZero();
            assertThat(errors).isEmpty();
            return out;
        }

        void assertRefused(String... words) {
            assertThat(exitCode).as(out + errors).isNotZero();
            assertThat(out + errors)
                    .hasLineCount(1)
                    .startsWith("o2: ")
                    .contains(words)
                    .doesNotContain("Exception");
        }
    }

    private Launcher() {}

    static ProcessBuilder command(List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(CHECKOUT.resolve("o2").toString());
        builder.command().addAll(arguments);
        builder.environment().keySet().removeIf(name -> name.startsWith("ZO_") || name.startsWith("O2_"));
        // A build would replace the jars under the running one. With an unknown option Maven stops at once, and quotes
        // it.
        builder.environment().put("MAVEN_OPTS", "-XX:PackageTheProductBeforeItsTests");
        // These processes end before the optimizing compiler would pay for itself.
        builder.environment().put("O2_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().put("O2_SQL_WARM_UP_ROUNDS", "0");
        return builder;
    }

    static Result run(byte[] input, List<String> arguments) throws IOException, InterruptedException {
        Process process = command(arguments).start();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            CompletableFuture<String> out =
                    CompletableFuture.supplyAsync(() -> text(process.inputReader(UTF_8)), threads);
            CompletableFuture<String> errors =
                    CompletableFuture.supplyAsync(() -> text(process.errorReader(UTF_8)), threads);
            try (OutputStream in = process.getOutputStream()) {
                in.write(input);
            }
            assertThat(process.waitFor(PATIENCE)).as("o2 %s ends", arguments).isTrue();
            return new Result(process.exitValue(), out.join(), errors.join());
        } finally {
            process.destroyForcibly();
            threads.close();
        }
    }

    private static String text(BufferedReader reader) {
        return reader.lines().map(line -> line + "\n").collect(joining());
    }
}
