package io.o2lake.cli.admin;

import static java.util.Objects.requireNonNullElse;

import io.airlift.units.DataSize;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeSettings;
import io.o2lake.catalog.Removals;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.cli.CommandException;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Descriptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "retention",
        description = "Shows or changes how long rows are kept. A change shows first what it would remove.")
public final class RetentionCommand extends LakeCommand {
    @Parameters(
            paramLabel = "PATTERN",
            arity = "0..1",
            description = "Existing streams, where * and ? are wildcards.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String pattern;

    @Option(
            names = "--org",
            description = "Their organization, or a pattern; unset, default.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String org;

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "Their retention, or 0 for the default.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable Integer days;

    @Option(
            names = "--default-days",
            paramLabel = "N",
            description = "The retention of every stream that sets none.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable Integer defaultDays;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "A cap on the whole lake, such as 500GB, or 0 for none. The oldest files go first.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String maxSize;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    int run(Lake lake) throws IOException {
        checkOptions();
        Catalog catalog = lake.catalog();
        LakeSettings before = catalog.lake().settings();
        LakeSettings after = new LakeSettings(
                before.id(),
                before.version(),
                requireNonNullElse(defaultDays, before.retentionDays()),
                maxSize == null ? before.maxBytes() : parseSize(maxSize));
        List<StreamSchema> streams = choose(catalog.streams().records().stream()
                .filter(record -> !record.deleted())
                .map(StreamRecord::schema)
                .toList());
        preview(catalog, streams, after);

        if ((days != null || defaultDays != null || maxSize != null) && confirmation.obtain()) {
            if (days != null) {
                int chosen = days;
                streams.forEach(stream -> catalog.streams()
                        .update(
                                stream.id(),
                                current -> current.with(current.settings().withRetentionDays(chosen))));
            }
            if (defaultDays != null) {
                catalog.lake().setDefaultRetention(defaultDays);
            }
            if (maxSize != null) {
                catalog.lake().setMaxBytes(after.maxBytes());
            }
            System.out.println("Changed. The compactor applies it on its next round.");
            new Descriptions(lake).catchUp();
        }
        return 0;
    }

    private List<StreamSchema> choose(List<StreamSchema> all) {
        if (pattern == null && org == null) {
            return all;
        }
        String orgs = requireNonNullElse(org, "default");
        String names = requireNonNullElse(pattern, "*");
        List<StreamSchema> chosen = all.stream()
                .filter(stream -> matches(orgs, stream.name().org())
                        && matches(names, stream.name().name()))
                .toList();
        if (chosen.isEmpty()) {
            throw new CommandException("No stream of organization %s matches %s".formatted(orgs, names));
        }
        return chosen;
    }

    private void checkOptions() {
        if (days != null && pattern == null) {
            throw new CommandException("--days needs a pattern of streams, such as '*'");
        }
        if ((pattern != null || org != null) && (defaultDays != null || maxSize != null)) {
            throw new CommandException(
                    "--default-days and --max-size are for the whole lake, and take no pattern or --org");
        }
        if ((days != null && (days < 0 || days > StreamSettings.MAX_RETENTION_DAYS))
                || (defaultDays != null && (defaultDays < 1 || defaultDays > StreamSettings.MAX_RETENTION_DAYS))) {
            throw new CommandException("Retention is 1 to %s days".formatted(StreamSettings.MAX_RETENTION_DAYS));
        }
    }

    private static long parseSize(String size) {
        try {
            return size.equals("0")
                    ? 0
                    : DataSize.valueOf(size.toUpperCase(Locale.ROOT).replace("KB", "kB"))
                            .toBytes();
        } catch (IllegalArgumentException _) {
            throw new CommandException("--max-size needs a number and a unit, such as 500GB, or 0");
        }
    }

    private static boolean matches(String glob, String name) {
        return name.matches(Pattern.quote(glob.toLowerCase(Locale.ROOT))
                .replace("*", "\\E.*\\Q")
                .replace("?", "\\E.\\Q"));
    }

    private void preview(Catalog catalog, List<StreamSchema> streams, LakeSettings lake) throws IOException {
        long now = catalog.removals().nowMicros();
        long sizeCutoff = lake.maxBytes() == 0 ? 0 : catalog.removals().cutoffForSize(lake.maxBytes());
        List<List<String>> rows = new ArrayList<>();
        for (StreamSchema stream : streams) {
            StreamSettings settings =
                    days == null ? stream.settings() : stream.settings().withRetentionDays(days);
            if (stream.name().type() == StreamType.METRICS && !stream.name().holdsSamples()) {
                // Its samples share the files of another stream, where the catalog does not count them apart.
                if (days != null || settings.retentionDays() > 0) {
                    rows.add(List.of(
                            stream.name().toString(),
                            settings.retentionDays() == 0 ? "as _samples" : Integer.toString(settings.retentionDays()),
                            "?",
                            "?",
                            "?",
                            "?"));
                }
                continue;
            }
            int kept = settings.retentionDaysOr(lake.retentionDays());
            FileList.Totals all = catalog.files().totals(stream.id(), Long.MAX_VALUE);
            FileList.Totals gone =
                    catalog.files().totals(stream.id(), Math.max(sizeCutoff, now - kept * Removals.DAY_MICROS));
            rows.add(List.of(
                    stream.name().toString(),
                    kept + (settings.retentionDays() == 0 ? " (default)" : ""),
                    Long.toString(all.records()),
                    size(all.dataBytes() + all.sidecarBytes()),
                    Long.toString(gone.records()),
                    size(gone.dataBytes() + gone.sidecarBytes())));
        }
        printTable(List.of("stream", "days", "rows", "size", "rows to go", "size to go"), rows);
        System.out.printf(
                "Default retention: %s days. Cap on size: %s.%n",
                lake.retentionDays(), lake.maxBytes() == 0 ? "none" : size(lake.maxBytes()));
    }
}
