package io.o2lake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.store.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestAccountCommands {
    @TempDir
    Path folder;

    private Database database;
    private Catalog catalog;

    @BeforeEach
    void createLake() throws IOException {
        database = Database.open(new CatalogConfig(), folder.resolve("db/metadata.sqlite"));
        catalog = new Catalog(database);
        new Descriptions(new Lake(
                        catalog, Stores.open(new LakeConfig(), Map.of(), folder.resolve("lake")), new LakeConfig()))
                .attach();
    }

    @AfterEach
    void close() {
        database.close();
    }

    private String run(String command) {
        PrintStream before = System.out;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, UTF_8));
        try {
            assertThat(O2.run(System.out, (command + " --data-dir=" + folder).split(" ", -1)))
                    .as("%s", out)
                    .isZero();
        } finally {
            System.setOut(before);
        }
        return out.toString(UTF_8).strip();
    }

    private Optional<Principal> signIn(String user, String secret) {
        return new Authenticator(new Directory("root", catalog.accounts()), List.of())
                .authenticate(user, secret, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1))
                .join();
    }

    @ParameterizedTest
    @CsvSource({"user,editor", "service-account,viewer", "token,ingest-only"})
    void testAnAccountsLife(String kind, String role) {
        String first = run("%s add one --org=Acme --role=%s".formatted(kind, role));
        assertThat(signIn("one", first).orElseThrow().grants().get("acme").role())
                .hasToString(role);

        run(kind + " change one --org=acme --streams=app*,audit");
        assertThat(run(kind + " --org=acme")).containsPattern("one +%s +app\\*,audit$".formatted(role));

        String second = run(kind + " rotate one --org=acme");
        assertThat(signIn("one", first)).isEmpty();
        assertThat(signIn("one", second).orElseThrow().grants().get("acme").streams())
                .hasToString("app*,audit");

        assertThat(run(kind + " remove one --org=acme")).startsWith("Removed");
        assertThat(signIn("one", second)).isEmpty();
    }

    @Test
    void testAUserJoinsAnotherOrganizationWithTheirPassword() throws IOException {
        run("user add ann --role=admin --password-file="
                + Files.writeString(folder.resolve("password"), "\uFEFFa password\r\n"));
        assertThat(run("user add ann --org=acme --role=viewer"))
                .isEqualTo("The user ann of acme is viewer, for the streams *");
        assertThat(signIn("ann", "a password").orElseThrow().grants()).containsOnlyKeys("default", "acme");
    }

    @Test
    void testQuotas() {
        run("org add Acme --quota=5mb/s");
        assertThat(catalog.organizations().get("acme").ingestBytesPerSecond()).isEqualTo(5 << 20);
        assertThat(run("org")).containsPattern("acme +5MB/s\ndefault +none");
        assertThat(run("org change acme --quota=none")).containsPattern("acme +none");
    }
}
