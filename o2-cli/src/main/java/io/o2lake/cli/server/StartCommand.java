package io.o2lake.cli.server;

import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.catalog.access.Tokens;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.ServerLog;
import io.o2lake.cli.Settings;
import io.o2lake.cli.client.ClientSettings;
import io.o2lake.host.ServedCertificate;
import io.o2lake.host.ServerCertificate;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "start", description = "Runs the server in the foreground.")
public final class StartCommand implements Callable<Integer> {
    /** The {@code o2} script goes on to the real start only on this status. */
    private static final int CLAIMS_ARE_FREE = 75;

    @Mixin
    private DataFolder folder = new DataFolder();

    @Mixin
    private Listeners listeners = new Listeners();

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            defaultValue = "${env:O2_ROLE:-all}",
            description = "What this process does: ${COMPLETION-CANDIDATES}.")
    private Role role = Role.ALL;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a setting of etc/o2.properties.")
    private Map<String, String> overrides = new HashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        FileLock lock = Claims.lock(folder);
        Claims.checkPorts(listeners.bind(), listeners.ports(role));
        if (Boolean.getBoolean("o2.claims-only")) {
            return CLAIMS_ARE_FREE;
        }

        PrintStream out = System.out;
        ServerLog.quietenLibraries();
        Settings settings = Settings.load(overrides);
        if (role != Role.ALL
                && (settings.catalog().getUrl().isEmpty()
                        || settings.lake().getStoreUrl().isEmpty())) {
            throw new CommandException(
                    "--role %s needs a catalog and a store that all nodes share: set catalog.url and store.url"
                            .formatted(role));
        }
        RootUser root = RootUser.load(System.getenv(), folder.rootPassword());
        Optional<ServedCertificate> certificate = role.includes(Role.COORDINATOR)
                ? Optional.of(certificate(
                        settings.sql().getCertificate(), settings.sql().getKey(), settings))
                : Optional.empty();
        Optional<ServedCertificate> httpKey = settings.http().isTlsEnabled()
                ? Optional.of(certificate(
                        settings.http().getCertificate(), settings.http().getKey(), settings))
                : Optional.empty();
        LocalServer server = new LocalServer(
                ProcessHandle.current().pid(),
                listeners.httpUrl(listeners.localHost(), settings),
                httpKey.map(key -> PinnedCertificates.fingerprint(key.current().getCertificate()))
                        .orElse(""),
                certificate.isPresent() ? listeners.jdbcUrl() : "",
                certificate.map(own -> own.file().toString()).orElse(""),
                root.email(),
                Tokens.LOCAL.generate(),
                settings.values());
        new Node(folder, lock, role, settings, listeners).start(root, certificate, httpKey, server);
        out.print(banner(server, root));
        Thread.currentThread().join();
        return 0;
    }

    private ServedCertificate certificate(Optional<Path> given, Optional<Path> key, Settings settings)
            throws IOException {
        return new ServedCertificate(ServerCertificate.prepare(
                given, key, folder.tls(), listeners.bind(), settings.node().getHostNames()));
    }

    private String banner(LocalServer server, RootUser root) throws IOException {
        StringBuilder text =
                new StringBuilder(role == Role.ALL ? "o2 is ready.\n" : "o2 is ready as %s.\n".formatted(role));
        text.append("  Page     %s/\n".formatted(server.httpUrl()));
        if (role.takesRecords()) {
            text.append("  Ingest   %s/api/default/{stream}/_json\n".formatted(server.httpUrl()));
        }
        if (!server.jdbcUrl().isEmpty()) {
            text.append("  JDBC     %s\n"
                    .formatted(ClientSettings.of(server, Optional.empty(), root.email(), "default")
                            .jdbc()));
        }
        return text.append("  Sign in  as %s, with %s\n".formatted(root.email(), root.passwordSource()))
                .toString();
    }
}
