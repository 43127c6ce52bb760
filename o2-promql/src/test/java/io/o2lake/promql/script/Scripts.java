package io.o2lake.promql.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.promql.Engine;
import io.o2lake.promql.script.Script.Score;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs folders of scripts. */
public final class Scripts {
    private static final Path CHECKOUT = Path.of(System.getProperty("o2.checkout", ".."));

    private Scripts() {}

    /** This project's scripts. */
    public static Path own() {
        return CHECKOUT.resolve("o2-promql/src/test/scripts");
    }

    /** The folder that {@code -Dpromql.scripts} names, from the checkout's root, or else Prometheus's scripts. */
    public static Path outside() {
        String chosen = System.getProperty("promql.scripts", "");
        if (!chosen.isEmpty()) {
            return CHECKOUT.resolve(chosen);
        }
        // As Needs does it, but this module's tests run without any other module being built.
        Path shared = CHECKOUT.resolve("../shared/conformance/promql");
        Assumptions.assumeTrue(
                Files.isDirectory(shared) || System.getenv("CI") != null,
                "Skipped: this test needs Prometheus's test scripts in " + shared);
        return shared;
    }

    /** Prints each script's score, and fails unless every evaluation passes. */
    public static void assertAllPass(Path folder, ScriptStorage storage) throws IOException {
        assertThat(folder).as("the folder of scripts").isDirectory();
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(file -> file.toString().endsWith(".test"))
                    .sorted()
                    .toList();
        }
        assertThat(files).as("the *.test files in %s", folder).isNotEmpty();
        Engine engine = new Engine(ForkJoinPool.commonPool(), 2);
        String columns = "%-32s %7s %7s %12s%n";
        StringBuilder table = new StringBuilder(columns.formatted("script", "passed", "failed", "unsupported"));
        int passed = 0;
        int lacking = 0;
        List<String> failed = new ArrayList<>();
        List<String> unsupported = new ArrayList<>();
        for (Path file : files) {
            String name = folder.relativize(file).toString();
            Score score = Script.run(name, Files.readString(file), engine, storage);
            table.append(columns.formatted(
                    name,
                    score.passed(),
                    score.failed().size(),
                    score.unsupported().size() + score.lackingStartTimes()));
            lacking += score.lackingStartTimes();
            passed += score.passed();
            failed.addAll(score.failed());
            unsupported.addAll(score.unsupported());
        }
        System.out.println(table.append(columns.formatted("all", passed, failed.size(), unsupported.size() + lacking)));
        failed.addAll(unsupported);

        if (!failed.isEmpty()) {
            throw new AssertionError(failed.size() + " evaluations did not pass:\n" + String.join("\n", failed));
        }
    }
}
