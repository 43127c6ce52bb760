package io.o2lake.cli.server;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.o2lake.cli.Settings;
import io.o2lake.host.TrinoHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that say where a process listens. */
final class Listeners {
    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "${env:O2_BIND:-127.0.0.1}",
            description = "The address to listen on.")
    private InetAddress bind = InetAddress.getLoopbackAddress();

    @Option(
            names = "--http-port",
            defaultValue = "${env:O2_HTTP_PORT:-5080}",
            paramLabel = "PORT",
            description = "The port for shippers, the API and metrics.")
    private int httpPort;

    @Option(
            names = "--grpc-port",
            defaultValue = "${env:O2_GRPC_PORT:-5081}",
            paramLabel = "PORT",
            description = "An ingester's second port, where shippers expect gRPC.")
    private int grpcPort;

    @Option(
            names = "--sql-port",
            defaultValue = "${env:O2_SQL_PORT:-8443}",
            paramLabel = "PORT",
            description = "The HTTPS port for SQL clients; on a worker, the port for coordinators.")
    private int sqlPort;

    InetAddress bind() {
        return bind;
    }

    /** The ports that a role uses, by the option that sets each. */
    Map<String, Integer> ports(Role role) {
        Map<String, Integer> ports = new LinkedHashMap<>(Map.of("--http-port", httpPort));
        if (role.takesRecords()) {
            ports.put("--grpc-port", grpcPort);
        }
        if (role.runsTrino()) {
            ports.put("--sql-port", sqlPort);
        }
        return ports;
    }

    List<InetSocketAddress> http(Role role) {
        return (role.takesRecords() ? Stream.of(httpPort, grpcPort) : Stream.of(httpPort))
                .map(port -> new InetSocketAddress(bind, port))
                .toList();
    }

    InetSocketAddress sql() {
        return new InetSocketAddress(bind, sqlPort);
    }

    /** Where this machine reaches the process. */
    String localHost() {
        return InetAddresses.toAddrString(bind.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bind);
    }

    /** Where other nodes do. With SQLite there are none. */
    String advertisedHost(Settings settings) throws IOException {
        if (settings.node().getAdvertisedHost().isEmpty()
                && bind.isAnyLocalAddress()
                && settings.catalog().getUrl().isPresent()) {
            return InetAddresses.toAddrString(InetAddress.getLocalHost());
        }
        return settings.node().getAdvertisedHost().orElseGet(this::localHost);
    }

    String httpUrl(String host, Settings settings) {
        return (settings.http().isTlsEnabled() ? "https://" : "http://") + HostAndPort.fromParts(host, httpPort);
    }

    URI sqlUrl(String host) {
        return URI.create("https://" + HostAndPort.fromParts(host, sqlPort));
    }

    String jdbcUrl() {
        return "jdbc:trino://%s/%s".formatted(HostAndPort.fromParts(localHost(), sqlPort), TrinoHost.CATALOG);
    }
}
