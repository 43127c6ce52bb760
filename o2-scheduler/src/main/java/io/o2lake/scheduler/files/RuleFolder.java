package io.o2lake.scheduler.files;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.catalog.Rules;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.scheduler.rule.RuleChanges;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The folder of rules. Its own files are the organization {@code default}'s, and each folder in it is that of its name.
 * The catalog follows it whenever it changes, so schedulers whose folders differ for a while do not fight.
 */
public final class RuleFolder {
    private static final Logger log = Logger.get(RuleFolder.class);
    private static final int MAX_FILE_BYTES = 16 << 20;
    private static final Duration SETTLING_TIME = Duration.ofMillis(300);

    private final Path folder;
    private Optional<Map<String, Slice>> loaded = Optional.empty();
    private volatile int problemCount;
    private volatile boolean failing;

    public RuleFolder(Path folder) {
        this.folder = folder;
    }

    public int problemCount() {
        return problemCount + (failing ? 1 : 0);
    }

    public List<RuleFile> read() throws IOException {
        return parse(contents());
    }

    private Map<String, Slice> contents() throws IOException {
        Map<String, Slice> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                String name = Joiner.on('/').join(folder.relativize(path));
                // Kubernetes keeps a second copy of a ConfigMap in a hidden folder.
                if (name.matches("(?i).*\\.ya?ml") && !("/" + name).contains("/.")) {
                    contents.put(name, Slices.wrappedBuffer(content(path)));
                }
            }
        }
        return contents;
    }

    public static byte[] content(Path file) throws IOException {
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new IOException(file + " is larger than the limit of 16 MiB for a file of rules");
        }
        return Files.readAllBytes(file);
    }

    private static List<RuleFile> parse(Map<String, Slice> contents) throws IOException {
        RuleFile.Names names = new RuleFile.Names();
        List<RuleFile> files = new ArrayList<>();
        for (Map.Entry<String, Slice> file : contents.entrySet()) {
            files.add(new RuleFile(
                    organization(file.getKey()), file.getKey(), file.getValue().getBytes(), names));
        }
        return files;
    }

    private static String organization(String file) throws IOException {
        try {
            return StreamName.normalized(
                            file.contains("/") ? file.substring(0, file.indexOf('/')) : "default",
                            StreamType.LOGS,
                            "rules")
                    .org();
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "%s is in a folder whose name no organization can have: %s".formatted(file, e.getMessage()), e);
        }
    }

    /** Without the folder it does nothing. A file with a mistake keeps what it defined before. For one thread at a time. */
    public void loadInto(Catalog catalog) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try {
            Map<String, Slice> contents = contents();
            if (!loaded.equals(Optional.of(contents)) && staysSo(contents)) {
                load(catalog, contents);
            }
            failing = false;
        } catch (IOException | RuntimeException e) {
            failing = true;
            throw e;
        }
    }

    /** A file that is being saved is empty or gone for a moment, which must not cost its rules their state. */
    private boolean staysSo(Map<String, Slice> contents) throws IOException {
        Uninterruptibles.sleepUninterruptibly(SETTLING_TIME);
        return contents().equals(contents);
    }

    private void load(Catalog catalog, Map<String, Slice> contents) throws IOException {
        List<RuleFile> files = parse(contents);
        List<RuleFile> sound =
                files.stream().filter(file -> file.problems().isEmpty()).toList();
        // While a file is broken, whatever has left the others may have moved there.
        boolean removes = sound.size() == files.size();
        loadSettings(catalog.noticeSettings(), sound, removes);
        loadRules(catalog, sound, removes);
        List<RuleFile.Problem> problems =
                files.stream().flatMap(file -> file.problems().stream()).toList();
        problems.forEach(problem -> log.warn("This file of rules is not loaded: %s/%s", folder, problem));
        problemCount = problems.size();
        loaded = Optional.of(contents);
    }

    private static void loadSettings(NoticeSettings stored, List<RuleFile> files, boolean removes) {
        List<NoticeSettings.Setting> wanted =
                files.stream().flatMap(file -> file.settings().stream()).toList();
        wanted.forEach(stored::put);
        if (removes) {
            Sets.difference(Set.copyOf(stored.fromFiles()), Set.copyOf(wanted)).forEach(stored::delete);
        }
    }

    private static void loadRules(Catalog catalog, List<RuleFile> files, boolean removes) {
        Rules rules = catalog.rules();
        Map<String, StoredRule> left = new HashMap<>(Maps.uniqueIndex(rules.fromFiles(), StoredRule::id));
        Instant now = rules.now();
        for (RuleFile.Defined defined :
                files.stream().flatMap(file -> file.rules().stream()).toList()) {
            StoredRule.Draft draft = defined.draft();
            StoredRule old = left.remove(draft.id());
            if (old == null) {
                rules.create(draft, defined.rule().firstCheckpoint(now));
            } else if (!old.draft().definition().equals(draft.definition())) {
                RuleChanges.update(rules, old, draft, defined.rule());
            } else if (!old.draft().file().equals(draft.file())) {
                rules.update(draft.withEnabled(old.draft().enabled()));
            }
        }
        if (removes) {
            left.keySet().forEach(rules::delete);
        }
    }
}
