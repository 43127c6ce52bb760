package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Real logs and cases that are kept beside the checkout, in {@code ../shared}, and are no part of it. */
final class SharedData {
    private SharedData() {}

    /** Without it the test is skipped or, if {@code CI} is set, fails. */
    static Path require(String name) {
        Path path = Launcher.CHECKOUT.resolveSibling("shared").resolve(name);
        String missing = "This test needs " + path;
        assumeTrue(Files.exists(path) || System.getenv("CI") != null, missing);
        assertThat(path).as(missing).exists();
        return path;
    }
}
