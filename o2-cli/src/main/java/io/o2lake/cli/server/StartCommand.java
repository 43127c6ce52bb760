package io.o2lake.cli.server;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.InetAddresses;
import com.google.common.net.UrlEscapers;
import io.o2lake.catalog.Authenticator;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.host.PrivateFiles;
import io.o2lake.host.ServerCertificate;
import io.o2lake.host.TrinoHost;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "start", description = "Runs the server in the foreground.")
public final class StartCommand implements Callable<Integer> {
    enum Role {
        ALL
    }

    @Mixin
    private DataFolder folder = new DataFolder();

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "127.0.0.1",
            description = "The address to listen on.")
    private InetAddress bind = InetAddress.getLoopbackAddress();

    @Option(names = "--http-port", paramLabel = "PORT", description = "The port for shippers.")
    private int httpPort = 5080;

    @Option(
            names = "--grpc-port",
            paramLabel = "PORT",
            description = "A second port for shippers, where they expect gRPC.")
    private int grpcPort = 5081;

    @Option(names = "--sql-port", paramLabel = "PORT", description = "The HTTPS port for SQL clients.")
    private int sqlPort = 8443;

    @Option(names = "--role", paramLabel = "ROLE", description = "What this process does: ${COMPLETION-CANDIDATES}.")
    Role role = Role.ALL;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a setting of etc/o2.properties.")
    private Map<String, String> overrides = new HashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintStream out = System.out;
        ServerLog.quietenLibraries();
        Settings settings =
                Settings.load(Path.of(System.getProperty("o2.checkout", "."), "etc"), System.getenv(), overrides);
        Node node = new Node(folder, Claims.lock(folder));
        Claims.checkPorts(
                bind, ImmutableMap.of("--http-port", httpPort, "--grpc-port", grpcPort, "--sql-port", sqlPort));
        RootUser root = RootUser.load(System.getenv(), folder.rootPassword());
        ServerCertificate certificate = ServerCertificate.prepare(settings.sql(), folder.tls(), bind);

        String host = InetAddresses.toUriString(bind.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bind);
        LocalServer server = new LocalServer(
                ProcessHandle.current().pid(),
                "http://%s:%s".formatted(host, httpPort),
                "jdbc:trino://%s:%s/%s".formatted(host, sqlPort, TrinoHost.CATALOG),
                certificate.certificate().toString(),
                root.email(),
                PrivateFiles.newSecret());
        Node.Addresses addresses = new Node.Addresses(
                new InetSocketAddress(bind, httpPort),
                new InetSocketAddress(bind, grpcPort),
                new InetSocketAddress(bind, sqlPort));
        node.start(
                settings,
                addresses,
                new Authenticator(root.email(), List.of(root.password(), server.secret())),
                certificate,
                server);

        String trustStore = UrlEscapers.urlFragmentEscaper()
                .escape(server.certificate())
                .replace("&", "%26")
                .replace("+", "%2B");
        out.printf("""
                o2 is ready.
                  Ingest   %s/api/default/{stream}/_json
                  JDBC     %s/default?SSL=true&SSLTrustStorePath=%s&timezone=UTC
                  Sign in  as %s, with %s
                """, server.httpUrl(), server.jdbcUrl(), trustStore, root.email(), root.passwordSource());
        Thread.currentThread().join();
        return 0;
    }
}
