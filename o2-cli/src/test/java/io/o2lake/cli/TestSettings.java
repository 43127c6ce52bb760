package io.o2lake.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.configuration.ConfigurationMetadata;
import io.airlift.configuration.ConfigurationMetadata.AttributeMetadata;
import io.o2lake.connector.open.OpenedLake;
import io.o2lake.lake.Configs;
import io.o2lake.lake.store.Stores;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestSettings {
    @TempDir
    Path etc;

    private Settings load(Map<String, String> environment, Map<String, String> commandLine) throws IOException {
        return Settings.load(etc, environment, commandLine);
    }

    @Test
    void testTheCommandLineBeatsTheEnvironmentWhichBeatsLaterFilesWhichBeatEarlierOnes() throws IOException {
        Files.writeString(
                etc.resolve("a.properties"),
                "catalog.user=a\ncatalog.password=a\nnode.advertised-host=a\ningester.flush-age=7s");
        Files.writeString(etc.resolve("b.properties"), "catalog.user=b\ncatalog.password=b\nnode.advertised-host=b");
        Files.writeString(etc.resolve("c.properties.bak"), "node.advertised-host=ignored");

        Settings settings = load(
                Map.of("O2_CATALOG_USER", "environment", "O2_CATALOG_PASSWORD", "environment"),
                Map.of("catalog.user", "command line"));

        assertThat(settings.catalog().getUser()).contains("command line");
        assertThat(settings.catalog().getPassword()).contains("environment");
        assertThat(settings.node().getAdvertisedHost()).contains("b");
        assertThat(settings.ingester().getFlushAge().toMillis()).isEqualTo(7000);
    }

    @Test
    void testAnEmptyValueOnTheCommandLineGivesTheDefaultBack() throws IOException {
        Files.writeString(etc.resolve("o2.properties"), "catalog.user=file\ncatalog.password=file");

        Settings settings = load(Map.of("O2_CATALOG_PASSWORD", ""), Map.of("catalog.user", ""));

        assertThat(settings.catalog().getUser()).isEmpty();
        assertThat(settings.catalog().getPassword()).contains("file");
    }

    @Test
    void testFilesAreUtf8() throws IOException {
        Files.writeString(etc.resolve("o2.properties"), "store.url=/srv/données/湖  \n");

        assertThat(load(Map.of(), Map.of()).lake().getStoreUrl()).contains("/srv/données/湖");
    }

    @Test
    void testASecretFileBeatsItsVariableAndLosesOnlyItsLastLineBreak() throws IOException {
        Path secret = Files.writeString(etc.resolve("secret"), " pass wörd \r\n");

        Settings settings =
                load(Map.of("O2_CATALOG_PASSWORD_FILE", secret.toString(), "O2_CATALOG_PASSWORD", "other"), Map.of());

        assertThat(settings.catalog().getPassword()).contains(" pass wörd ");
        assertThat(settings.toString()).doesNotContain("pass wörd");
    }

    @Test
    void testASecretFileThatCannotBeReadIsNamed() {
        for (Path secret : List.of(etc.resolve("absent"), etc)) {
            assertThatThrownBy(() -> load(Map.of("O2_CATALOG_PASSWORD_FILE", secret.toString()), Map.of()))
                    .isInstanceOf(CommandException.class)
                    .hasMessageContainingAll("O2_CATALOG_PASSWORD_FILE", secret.toString());
        }
        assertThatCode(() -> load(Map.of("O2_CATALOG_PASSWORD_FILE", ""), Map.of()))
                .doesNotThrowAnyException();
    }

    @Test
    void testCloudSettingsComeFromTheEnvironmentToo() throws IOException {
        Path secret = Files.writeString(etc.resolve("secret"), "key\n");

        Settings settings = load(
                Map.of(
                        "O2_S3_PATH_STYLE_ACCESS",
                        "true",
                        "O2_S3_AWS_SECRET_KEY_FILE",
                        secret.toString(),
                        "O2_AZURE_ACCESS_KEY",
                        "a",
                        "O2_GCS_PROJECT_ID",
                        "g",
                        "O2_JAVA_OPTS",
                        "-Xmx1g"),
                Map.of("s3.region", "r"));

        assertThat(settings.values())
                .isEqualTo(Map.of(
                        "s3.path-style-access",
                        "true",
                        "s3.aws-secret-key",
                        "key",
                        "azure.access-key",
                        "a",
                        "gcs.project-id",
                        "g",
                        "s3.region",
                        "r"));
    }

    @Test
    void testTrinosPropertiesLoseTheirPrefix() throws IOException {
        assertThat(load(Map.of(), Map.of("trino.query.max-history", "7", "catalog.user", "u"))
                        .trino())
                .isEqualTo(Map.of("query.max-history", "7"));
    }

    @Test
    void testAFolderAsTheStoreIsMadeAbsolute() throws IOException {
        assertThat(load(Map.of(), Map.of("store.url", "lake")).lake().getStoreUrl())
                .contains(Path.of("lake").toAbsolutePath().toString());
        assertThat(load(Map.of(), Map.of("store.url", "s3://b/lake")).lake().getStoreUrl())
                .contains("s3://b/lake");
    }

    @Test
    void testAnUnknownNameIsRefused() throws IOException {
        assertThatThrownBy(() -> load(Map.of(), Map.of("catalog.usr", "")))
                .hasMessageContaining("no setting 'catalog.usr'");
        Files.writeString(etc.resolve("o2.properties"), "ingester.flushage=1s");
        assertThatThrownBy(() -> load(Map.of(), Map.of())).hasMessageContaining("no setting 'ingester.flushage'");
    }

    @ParameterizedTest
    @CsvSource({
        "ingester.flush-age, soon",
        "lake.lease-duration, 1ms",
        "compactor.target-size, 7",
        "catalog.url, postgres://o2:hunter2@db/o2",
        "sql.tls.key, key.pem",
        "tls.host-names, logs.example.com:8443"
    })
    void testABadValueIsRefusedByTheSettingsName(String name, String value) {
        assertThatThrownBy(() -> load(Map.of(), Map.of(name, value)))
                .isInstanceOf(CommandException.class)
                .hasMessageContaining(name)
                .message()
                .hasLineCount(1)
                .doesNotContain("hunter2", "io.o2lake", "io.airlift");
    }

    @Test
    void testTheShippedFileListsEverySettingWithItsDescriptionAndDefault() throws Exception {
        Path shipped = Path.of(System.getProperty("o2.checkout"), "etc");
        Map<String, String> descriptions = new HashMap<>();
        Map<String, String> defaults = new HashMap<>();
        Pattern.compile("(?m)^# (.+)\n#([a-z0-9.-]+)=(.*)$")
                .matcher(Files.readString(shipped.resolve("o2.properties")))
                .results()
                .forEach(entry -> {
                    descriptions.put(entry.group(2), entry.group(1));
                    defaults.put(entry.group(2), entry.group(3));
                });
        assertThat(descriptions.keySet()).isEqualTo(Configs.names(Settings.CONFIG_CLASSES));
        assertThat(Settings.load(shipped, Map.of(), Map.of()).values())
                .as("it sets nothing")
                .isEmpty();

        Settings listed = load(Map.of(), defaults);
        for (RecordComponent part : Settings.class.getRecordComponents()) {
            Object config = part.getAccessor().invoke(listed);
            if (config instanceof Map) {
                continue;
            }
            Object untouched = config.getClass().getConstructor().newInstance();
            for (AttributeMetadata setting : ConfigurationMetadata.getValidConfigurationMetadata(config.getClass())
                    .getAttributes()
                    .values()) {
                String name = setting.getInjectionPoint().getProperty();
                assertThat(descriptions.get(name)).as(name).isEqualTo(setting.getDescription());
                assertThat(setting.getGetter().invoke(config))
                        .as(name)
                        .isEqualTo(setting.getGetter().invoke(untouched));
            }
        }
    }

    /** A name counts if it stands in code and starts as some setting's does. */
    @Test
    void testTheManualAndTheManifestsNameOnlySettingsThatExist() throws IOException {
        Set<String> known = new HashSet<>(Configs.names(Settings.CONFIG_CLASSES));
        known.addAll(Configs.names(Stores.configClasses()));
        known.addAll(OpenedLake.SETTINGS);
        String prefixes = known.stream()
                .filter(name -> name.contains("."))
                .map(name -> name.substring(0, name.indexOf('.')))
                .distinct()
                .collect(joining("|"));
        Pattern setting = Pattern.compile("(?m)(?:`|^|--set[= ])((?:%s)\\.[a-z0-9.-]+)[`=]".formatted(prefixes));
        Pattern variable = Pattern.compile("\\b(O2_\\w+?)(?:_FILE)?\\b");
        Set<String> variables = Stream.concat(
                        known.stream(),
                        Stream.of("java-opts", "data-dir", "bind", "role", "http-port", "grpc-port", "sql-port"))
                .map(Settings::variableName)
                .collect(toSet());

        Path checkout = Path.of(System.getProperty("o2.checkout"));
        List<Path> files = Stream.of(
                        "configuration", "deployment", "operations", "access", "clients", "from-openobserve")
                .map(page -> checkout.resolve("docs/" + page + ".md"))
                .collect(Collectors.toCollection(ArrayList::new));
        try (Stream<Path> docker = Files.walk(checkout.resolve("docker"))) {
            docker.filter(file -> file.toString().matches(".*\\.(yaml|Dockerfile)"))
                    .forEach(files::add);
        }
        Set<String> named = new HashSet<>();
        for (Path file : files) {
            String text = Files.readString(file);
            List<String> names =
                    setting.matcher(text).results().map(found -> found.group(1)).toList();
            assertThat(names).as(file.toString()).isSubsetOf(known);
            assertThat(variable.matcher(text).results().map(found -> found.group(1)))
                    .as(file.toString())
                    .isSubsetOf(variables);
            named.addAll(names);
        }
        assertThat(named)
                .as("those that o2.properties lacks")
                .containsAll(OpenedLake.SETTINGS.stream()
                        .filter(name -> name.contains("."))
                        .toList());
    }
}
