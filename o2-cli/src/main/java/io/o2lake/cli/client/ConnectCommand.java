package io.o2lake.cli.client;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import io.o2lake.catalog.Organizations;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.Printable;
import io.o2lake.host.ServerCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "connect", description = "Prints the settings with which SQL clients reach the local server.")
public final class ConnectCommand implements Callable<Integer> {
    private enum Client {
        ALL,
        JDBC,
        CLI,
        PYTHON,
        GRAFANA,
        CERTIFICATE
    }

    @Mixin
    private DataFolder folder = new DataFolder();

    @Parameters(arity = "0..1", paramLabel = "CLIENT", description = "${COMPLETION-CANDIDATES}.")
    private Client client = Client.ALL;

    @Option(
            names = "--host",
            paramLabel = "HOST[:PORT]",
            description = "Where the client reaches the server, if not on this machine.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String host;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Who signs in, if not the root user.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String user;

    @Option(names = "--org", description = "The organization whose streams need no schema before their names.")
    private String org = "default";

    @Override
    public Integer call() throws IOException {
        LocalServer server = LocalServer.find(folder);
        ClientSettings settings = settings(server);
        System.out.println(
                switch (client) {
                    case ALL -> all(settings);
                    case JDBC -> settings.jdbc();
                    case CLI -> settings.cli();
                    case PYTHON -> settings.python();
                    case GRAFANA -> settings.grafana();
                    case CERTIFICATE ->
                        ServerCertificate.pem(ServerCertificate.read(Path.of(server.certificate())))
                                .strip();
                });
        return 0;
    }

    private ClientSettings settings(LocalServer server) throws IOException {
        try {
            return ClientSettings.of(
                    server,
                    Optional.ofNullable(host).map(HostAndPort::fromString),
                    requireNonNullElse(user, server.user()),
                    Organizations.checkName(org));
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    private static String all(ClientSettings settings) throws IOException {
        return """
                # Put the password or token of %s in %s.
                # %s

                # JDBC, with the user and password beside it
                %s

                # Trino's CLI
                %s

                # Python
                %s

                # Grafana, as a file in provisioning/datasources
                %s""".formatted(
                        Printable.of(settings.user()),
                        ClientSettings.PASSWORD,
                        settings.certificate().isPresent()
                                ? "On another machine, save what ./o2 connect certificate prints, and name that file."
                                : "Clients must trust the authority that signed the server's certificate.",
                        settings.jdbc(),
                        settings.cli(),
                        settings.python(),
                        settings.grafana());
    }
}
