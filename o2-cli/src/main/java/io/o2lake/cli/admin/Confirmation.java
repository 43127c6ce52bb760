package io.o2lake.cli.admin;

import static java.util.Objects.requireNonNullElse;

import java.io.Console;
import picocli.CommandLine.Option;

/** The {@code --yes} option of a command that has shown what it would remove. */
final class Confirmation {
    @Option(names = "--yes", description = "Goes ahead without asking.")
    private boolean given;

    // JDK 25 gives null again where there is no terminal.
    @SuppressWarnings("SystemConsoleNull")
    boolean obtain() {
        Console console = System.console();
        boolean agreed = given
                || (console != null
                        && console.isTerminal()
                        && requireNonNullElse(console.readLine("Go ahead? [y/N] "), "")
                                .strip()
                                .matches("(?i)y(es)?"));
        if (!agreed) {
            System.out.println("Nothing was changed. To go ahead, add --yes.");
        }
        return agreed;
    }
}
