package io.o2lake.cli;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.inject.ConfigurationException;
import io.airlift.configuration.ConfigurationFactory;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.compactor.CompactorConfig;
import io.o2lake.gateway.prometheus.PromqlConfig;
import io.o2lake.host.SqlConfig;
import io.o2lake.host.WorkloadConfig;
import io.o2lake.http.HttpConfig;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.lake.Configs;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.store.Stores;
import io.o2lake.scheduler.SchedulerConfig;
import io.o2lake.scheduler.deliver.SmtpConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The settings: {@code etc/*.properties}, overridden by the environment, overridden by {@code --set}.
 *
 * @param values as they were given
 */
public record Settings(
        Map<String, String> values,
        CatalogConfig catalog,
        LakeConfig lake,
        IngesterConfig ingester,
        CompactorConfig compactor,
        CacheConfig cache,
        HttpConfig http,
        SqlConfig sql,
        PromqlConfig promql,
        WorkloadConfig workloads,
        SchedulerConfig scheduler,
        SmtpConfig smtp,
        NodeConfig node) {
    static final List<Class<?>> CONFIG_CLASSES = List.of(
            CatalogConfig.class,
            LakeConfig.class,
            IngesterConfig.class,
            CompactorConfig.class,
            CacheConfig.class,
            HttpConfig.class,
            SqlConfig.class,
            PromqlConfig.class,
            WorkloadConfig.class,
            SchedulerConfig.class,
            SmtpConfig.class,
            NodeConfig.class);

    private static final String TRINO_PREFIX = "trino.";

    public static Settings load(Map<String, String> commandLine) throws IOException {
        return load(etc(), System.getenv(), commandLine);
    }

    private static Path etc() {
        return Path.of(System.getProperty("o2.home", "."), "etc");
    }

    public Path rulesFolder() {
        return scheduler.getRulesFolder().orElseGet(() -> etc().resolve("rules"));
    }

    static Settings load(Path etc, Map<String, String> environment, Map<String, String> commandLine)
            throws IOException {
        Map<String, String> values = new HashMap<>();
        for (Path file :
                Files.isDirectory(etc) ? ImmutableList.sortedCopyOf(MoreFiles.listFiles(etc)) : List.<Path>of()) {
            if (file.toString().endsWith(".properties")) {
                values.putAll(Configs.read(file));
            }
        }
        Set<String> known = Configs.names(CONFIG_CLASSES);
        // Looking up a cloud's settings loads its SDK, which a local lake's start can do without.
        boolean namesCloud = Stores.SETTING_PREFIXES.stream()
                .anyMatch(prefix ->
                        environment.keySet().stream().anyMatch(name -> name.startsWith(variableName(prefix))));
        for (String name : namesCloud ? Sets.union(known, Configs.names(Stores.configClasses())) : known) {
            variable(environment, variableName(name)).ifPresent(value -> values.put(name, value));
        }
        values.putAll(commandLine);
        for (String name : values.keySet()) {
            if (!known.contains(name) && !name.startsWith(TRINO_PREFIX) && !Configs.isForCloud(name)) {
                throw new CommandException(
                        "There is no setting '%s': etc/o2.properties lists them all".formatted(name));
            }
        }
        values.values().removeIf(String::isEmpty);
        Configs.passwordInUrl(values).ifPresent(refusal -> {
            throw new CommandException(refusal);
        });
        // The commands that reach a running server's lake may run in another folder.
        values.computeIfPresent(
                "store.url",
                (_, url) -> url.contains("://")
                        ? url
                        : Path.of(url).toAbsolutePath().toString());

        try (ConfigurationFactory factory = new ConfigurationFactory(values)) {
            return new Settings(
                    values,
                    factory.build(CatalogConfig.class),
                    factory.build(LakeConfig.class),
                    factory.build(IngesterConfig.class),
                    factory.build(CompactorConfig.class),
                    factory.build(CacheConfig.class),
                    factory.build(HttpConfig.class),
                    factory.build(SqlConfig.class),
                    factory.build(PromqlConfig.class),
                    factory.build(WorkloadConfig.class),
                    factory.build(SchedulerConfig.class),
                    factory.build(SmtpConfig.class),
                    factory.build(NodeConfig.class));
        } catch (ConfigurationException e) {
            throw new CommandException(Configs.describe(e));
        }
    }

    /** Trino's own properties, without our prefix. */
    public Map<String, String> trino() {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(TRINO_PREFIX))
                .collect(toMap(entry -> entry.getKey().substring(TRINO_PREFIX.length()), Map.Entry::getValue));
    }

    public Database openDatabase(DataFolder folder) throws IOException {
        return Database.open(catalog, folder.catalog());
    }

    public Lake openLake(Database database, DataFolder folder) throws IOException {
        return new Lake(
                new Catalog(database),
                Stores.open(lake, Maps.filterKeys(values, Configs::isForCloud), folder.lake()),
                lake);
    }

    static String variableName(String setting) {
        return "O2_" + setting.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    }

    /** An environment variable, or the content of the secret file that the same name with {@code _FILE} points to. */
    public static Optional<String> variable(Map<String, String> environment, String name) throws IOException {
        String file = environment.getOrDefault(name + "_FILE", "");
        if (!file.isEmpty() && (Files.isDirectory(Path.of(file)) || !Files.isReadable(Path.of(file)))) {
            throw new CommandException("%s_FILE names %s, which is no file that can be read".formatted(name, file));
        }
        String value = file.isEmpty() ? environment.get(name) : readSecret(Path.of(file));
        return Optional.ofNullable(value).filter(text -> !text.isEmpty());
    }

    /** Editors end a file with a line break, which is no part of the secret. */
    public static String readSecret(Path file) throws IOException {
        return Files.readString(file).replaceFirst("[\\r\\n]+$", "");
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
