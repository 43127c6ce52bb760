package io.o2lake.cli.admin;

import static com.google.common.base.Preconditions.checkArgument;

import io.airlift.units.DataSize;
import io.o2lake.catalog.Organizations;
import io.o2lake.cli.CommandException;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "org", description = "Lists and adds organizations, and sets their ingest quotas.")
public final class OrgCommand extends LakeCommand {
    private enum Action {
        LIST,
        ADD,
        CHANGE
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "${COMPLETION-CANDIDATES}.")
    private Action action = Action.LIST;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NAME",
            description = "Letters, digits and underscores.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String name;

    @Option(
            names = "--quota",
            paramLabel = "SIZE",
            description = "What each ingester takes from it a second, such as 5MB; none lifts the limit.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String quota;

    @Override
    int run(Lake lake) throws IOException {
        Organizations organizations = lake.catalog().organizations();
        try {
            checkArgument((name == null) == (action == Action.LIST), "Every action but list takes a name");
            checkArgument(
                    action == Action.ADD || (quota != null) == (action == Action.CHANGE),
                    "change needs --quota, which goes only with it and with add");
            Optional<Long> bytesPerSecond = Optional.ofNullable(quota).map(OrgCommand::bytes);
            if (name != null && action == Action.ADD) {
                organizations.create(name, name);
            }
            if (name != null && bytesPerSecond.isPresent()) {
                organizations.setQuota(name, bytesPerSecond.get());
            }
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
        printTable(
                List.of("organization", "ingest quota"),
                (name == null ? organizations.list() : List.of(organizations.get(name)))
                        .stream()
                                .map(org -> List.of(
                                        org.name(),
                                        org.ingestBytesPerSecond() == 0
                                                ? "none"
                                                : size(org.ingestBytesPerSecond()) + "/s"))
                                .toList());
        return 0;
    }

    private static long bytes(String quota) {
        if (quota.equalsIgnoreCase("none")) {
            return 0;
        }
        try {
            long bytes = DataSize.valueOf(
                            quota.toUpperCase(Locale.ROOT).replace("/S", "").replace("KB", "kB"))
                    .toBytes();
            checkArgument(bytes > 0);
            return bytes;
        } catch (IllegalArgumentException _) {
            throw new CommandException("--quota needs a number above 0 and a unit, such as 5MB, or none");
        }
    }
}
