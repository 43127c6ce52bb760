package io.o2lake.lake;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.inject.ConfigurationException;
import io.airlift.configuration.ConfigurationMetadata;
import io.o2lake.lake.store.Stores;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** What the server's settings share with the catalog file of a Trino. */
public final class Configs {
    private Configs() {}

    public static Set<String> names(List<Class<?>> configClasses) {
        return configClasses.stream()
                .flatMap(type ->
                        ConfigurationMetadata.getValidConfigurationMetadata(type).getAttributes().values().stream())
                .map(attribute -> attribute.getInjectionPoint().getProperty())
                .collect(toSet());
    }

    public static boolean isForCloud(String name) {
        return Stores.SETTING_PREFIXES.stream().anyMatch(name::startsWith);
    }

    /** The refusal of a URL that holds a password: neither takes one there, and the errors that followed would quote it. */
    public static Optional<String> passwordInUrl(Map<String, String> values) {
        return Stream.of("catalog.url", "store.url")
                .filter(name -> values.getOrDefault(name, "").matches("[^/]*//[^/?]*:[^?]*@.*"))
                .findFirst()
                .map(name ->
                        name + " cannot hold a user and password before its host: they have settings of their own");
    }

    /** One line, which names settings and no Java classes. */
    public static String describe(ConfigurationException mistakes) {
        return mistakes.getErrorMessages().stream()
                .map(mistake -> mistake.getMessage()
                        .replaceAll(
                                " in order to call \\[.*| \\(for class .*| with prefix ''|(?<=for type )(\\w+\\.)+",
                                ""))
                .collect(joining("; "));
    }

    /** Airlift's own loader would read it as Latin-1. */
    public static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException | IllegalArgumentException e) {
            throw new IOException("%s is not a properties file in UTF-8".formatted(file), e);
        }
        return Maps.transformValues(Maps.fromProperties(properties), String::strip);
    }
}
