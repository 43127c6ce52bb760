package io.o2lake.product;

import io.o2lake.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Real logs and cases that are kept beside the checkout, in {@code ../shared}, and are no part of it. */
final class SharedData {
    private SharedData() {}

    /** Without it the test is skipped or, if {@code CI} is set, fails. */
    static Path require(String name) {
        Path path = Launcher.CHECKOUT.resolveSibling("shared").resolve(name);
        return Needs.require(Optional.of(path).filter(Files::exists), path.toString());
    }
}
