package io.o2lake.cli.server;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.inject.ConfigurationException;
import com.google.inject.spi.Message;
import io.airlift.configuration.ConfigurationFactory;
import io.airlift.configuration.ConfigurationLoader;
import io.airlift.configuration.ConfigurationMetadata;
import io.o2lake.cli.CommandException;
import io.o2lake.host.SqlConfig;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The server's settings: {@code etc/*.properties}, overridden by the environment, overridden by {@code --set}. */
record Settings(IngesterConfig ingester, LakeConfig lake, SqlConfig sql, Map<String, String> trino) {
    static final List<Class<?>> CONFIG_CLASSES = List.of(IngesterConfig.class, LakeConfig.class, SqlConfig.class);

    private static final String TRINO_PREFIX = "trino.";

    static Settings load(Path etc, Map<String, String> environment, Map<String, String> commandLine)
            throws IOException {
        Map<String, String> values = new HashMap<>();
        for (Path file :
                Files.isDirectory(etc) ? ImmutableList.sortedCopyOf(MoreFiles.listFiles(etc)) : List.<Path>of()) {
            if (file.toString().endsWith(".properties")) {
                values.putAll(ConfigurationLoader.loadPropertiesFrom(file.toString()));
            }
        }
        Set<String> known = names();
        for (String name : known) {
            variable(environment, "O2_" + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"))
                    .ifPresent(value -> values.put(name, value));
        }
        values.putAll(commandLine);

        Map<String, String> trino = new HashMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(TRINO_PREFIX)) {
                trino.put(name.substring(TRINO_PREFIX.length()), value);
            } else if (!known.contains(name)) {
                throw new CommandException(
                        "There is no setting '%s': etc/o2.properties lists them all".formatted(name));
            }
        });
        try (ConfigurationFactory factory =
                new ConfigurationFactory(Maps.filterValues(values, value -> !value.isEmpty()))) {
            return new Settings(
                    factory.build(IngesterConfig.class),
                    factory.build(LakeConfig.class),
                    factory.build(SqlConfig.class),
                    trino);
        } catch (ConfigurationException e) {
            throw new CommandException(
                    e.getErrorMessages().stream().map(Message::getMessage).collect(Collectors.joining("; ")));
        }
    }

    private static Set<String> names() {
        return CONFIG_CLASSES.stream()
                .flatMap(type ->
                        ConfigurationMetadata.getValidConfigurationMetadata(type).getAttributes().values().stream())
                .map(attribute -> attribute.getInjectionPoint().getProperty())
                .collect(Collectors.toSet());
    }

    /** An environment variable, or the content of the secret file that the same name with {@code _FILE} points to. */
    static Optional<String> variable(Map<String, String> environment, String name) throws IOException {
        String file = environment.get(name + "_FILE");
        String value = file == null ? environment.get(name) : readSecret(Path.of(file));
        return Optional.ofNullable(value).filter(text -> !text.isEmpty());
    }

    /** Editors end a file with a line break, which is no part of the secret. */
    static String readSecret(Path file) throws IOException {
        return Files.readString(file).replaceFirst("[\\r\\n]+$", "");
    }
}
