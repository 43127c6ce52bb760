package io.o2lake.cli.admin;

import io.o2lake.cli.Printable;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.recovery.Descriptions;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Verifies the catalog against the files, and exits with 1 if any is damaged or missing.")
public final class CheckCommand extends LakeCommand {
    private static final int SHOWN_STRAYS = 20;

    @Option(names = "--quick", description = "Reads only the end of each file, and not every page and index.")
    private boolean quick;

    @Override
    int run(Lake lake) throws IOException {
        // With the wrong store, every file would be recorded as missing.
        new Descriptions(lake).attach();
        Check.Outcome outcome = new Check(lake, !quick).run();
        outcome.faults().forEach(fault -> System.out.println("Fault: " + Printable.of(fault)));
        outcome.strays().stream()
                .limit(SHOWN_STRAYS)
                .forEach(key -> System.out.println("Not in the catalog: " + Printable.of(key)));
        System.out.printf(
                "Checked %s files with %s rows: %s faults, and %s objects that are not in the catalog%n",
                outcome.files(),
                outcome.records(),
                outcome.faults().size(),
                outcome.strays().size());
        return outcome.faults().isEmpty() ? 0 : 1;
    }
}
