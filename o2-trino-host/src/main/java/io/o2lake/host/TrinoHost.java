package io.o2lake.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.Provider;
import com.google.inject.multibindings.OptionalBinder;
import io.airlift.security.pem.PemWriter;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.connector.metrics.PromqlFunction;
import io.o2lake.host.access.AccessPlugin;
import io.o2lake.host.direct.DirectModule;
import io.o2lake.host.planning.PlanningModule;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.trino.execution.resourcegroups.InternalResourceGroupManager;
import io.trino.node.AnnounceNodeInventory;
import io.trino.node.InternalNode;
import io.trino.server.PluginInstaller;
import io.trino.server.PluginManager;
import io.trino.server.Server;
import io.trino.server.ServerPluginsProvider;
import io.trino.server.ServerPluginsProviderConfig;
import io.trino.spi.Plugin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;

/** Starts Trino's server. There can be one in a JVM, and it stops with the JVM. */
public final class TrinoHost {
    public static final String CATALOG = "openobserve";

    /** A coordinator forgets a worker that is not announced for several times this long. */
    public static final Duration ANNOUNCEMENT_INTERVAL = Duration.ofSeconds(5);

    /**
     * @param address where clients connect or, for a worker, coordinators
     * @param advertisedHost where other nodes reach this one
     * @param certificate a coordinator's; a worker has none
     * @param secret the same on all nodes
     * @param folder where Trino's generated configuration goes
     * @param plugins a folder with a folder for each further plugin
     * @param overrides Trino's own properties, as the operator set them
     */
    public record Options(
            InetSocketAddress address,
            String advertisedHost,
            Optional<KeyStore.PrivateKeyEntry> certificate,
            String secret,
            Path folder,
            OtherCatalogs catalogs,
            Optional<Path> plugins,
            WorkloadConfig workloads,
            Map<String, String> overrides) {}

    private final Injector injector;

    private final Path folder;

    private TrinoHost(Injector injector, Path folder) {
        this.injector = injector;
        this.folder = folder;
    }

    /** Where other Trino nodes reach this one. */
    public URI internalUri() {
        return injector.getInstance(InternalNode.class).getInternalUri();
    }

    /** Gives a coordinator's new connections another certificate, within a second. */
    public void serve(KeyStore.PrivateKeyEntry certificate) throws IOException {
        writeKeyStore(folder, certificate);
    }

    private static Path writeKeyStore(Path folder, KeyStore.PrivateKeyEntry certificate) throws IOException {
        StringBuilder pem = new StringBuilder(PemWriter.writePrivateKey(certificate.getPrivateKey()));
        for (Certificate link : certificate.getCertificateChain()) {
            pem.append(ServerCertificate.pem((X509Certificate) link));
        }
        return PrivateFiles.write(folder.resolve("keystore.pem"), pem.toString());
    }

    /** Tells a coordinator of a worker. */
    public void announce(URI worker) {
        injector.getInstance(AnnounceNodeInventory.class).announce(worker);
    }

    /** Returns once queries are served. If Trino cannot start, it logs why and exits the JVM. */
    public static TrinoHost start(Options options, Lake lake, FreshRows freshRows, Authenticator authenticator)
            throws IOException {
        System.setProperty("config", writeConfiguration(options).toString());
        // The plugins share our class loader, and with it the one copy of SQLite that a process may have.
        AccessPlugin access = new AccessPlugin(
                authenticator, new ClusterTokens(options.secret(), Clock.systemUTC()), options.catalogs());
        AtomicReference<Provider<Injector>> injector = new AtomicReference<>();
        List<Plugin> plugins = List.of(
                new OpenObservePlugin(
                        lake,
                        freshRows,
                        (catalog, user) -> options.catalogs()
                                .rights(
                                        catalog,
                                        authenticator.directory().roster().principal(user)),
                        new HostedEngine(() -> requireNonNull(injector.get()).get())),
                access);

        Module installation = binder -> {
            injector.set(binder.getProvider(Injector.class));

            Provider<PluginInstaller> installer = binder.getProvider(PluginInstaller.class);
            OptionalBinder.newOptionalBinder(binder, PluginManager.PluginsProvider.class)
                    .setBinding()
                    .toInstance((loader, classLoaders) -> {
                        plugins.forEach(installer.get()::installPlugin);
                        if (options.certificate().isPresent()) {
                            admitBy(
                                    new Workloads(options.workloads(), authenticator.directory()),
                                    requireNonNull(injector.get()).get());
                        }
                        new ServerPluginsProvider(
                                        new ServerPluginsProviderConfig()
                                                .setInstalledPluginsDirs(options.plugins().stream()
                                                        .toList()),
                                        Runnable::run)
                                .loadPlugins(loader, classLoaders);
                    });
        };
        new Server() {
            @Override
            protected Iterable<? extends Module> getAdditionalModules() {
                return List.of(new RewritesModule(), new PlanningModule(), new DirectModule(), access, installation);
            }
        }.start(OpenObservePlugin.TRINO_VERSION);
        return new TrinoHost(requireNonNull(injector.get()).get(), options.folder());
    }

    /** Trino would read the choice only from a file in the working folder. */
    private static void admitBy(Workloads workloads, Injector injector) {
        InternalResourceGroupManager<?> groups = injector.getInstance(InternalResourceGroupManager.class);
        groups.addConfigurationManagerFactory(workloads);
        groups.setConfigurationManager(workloads.getName(), Map.of());
    }

    private static Path writeConfiguration(Options options) throws IOException {
        Path folder = options.folder();
        InetAddress bind = options.address().getAddress();
        Path catalog = write(
                folder.resolve("catalog/" + CATALOG + ".properties"),
                Map.of("connector.name", OpenObservePlugin.CONNECTOR_NAME));
        for (Map.Entry<String, OtherCatalogs.Entry> other :
                options.catalogs().byName().entrySet()) {
            write(
                    catalog.resolveSibling(other.getKey() + ".properties"),
                    other.getValue().properties());
        }
        Path signIn =
                write(folder.resolve("sign-in.properties"), Map.of("password-authenticator.name", AccessPlugin.NAME));
        Path accessControl =
                write(folder.resolve("access-control.properties"), Map.of("access-control.name", AccessPlugin.NAME));

        Map<String, String> properties = new HashMap<>();
        properties.put("node.environment", "o2");
        properties.put("node.bind-ip", InetAddresses.toAddrString(bind));
        properties.put("node.internal-address", options.advertisedHost());
        properties.put("discovery.type", "ANNOUNCE");
        // No plugin is read from it, but it must exist.
        properties.put("plugin.dir", "/");
        properties.put("catalog.config-dir", requireNonNull(catalog.getParent()).toString());
        // Plain HTTP carries only Trino's own traffic, signed with the secret. Any other request to it is refused.
        properties.put(
                "http-server.http.port",
                Integer.toString(
                        options.certificate().isPresent()
                                ? 0
                                : options.address().getPort()));
        properties.put("internal-communication.shared-secret", options.secret());
        properties.put("http-server.authentication.allow-insecure-over-http", "false");
        properties.put("coordinator", Boolean.toString(options.certificate().isPresent()));
        if (options.certificate().isPresent()) {
            Path keyStore = writeKeyStore(folder, options.certificate().get());
            properties.put("http-server.https.ssl-context.refresh-time", "1s");
            properties.put("http-server.https.enabled", "true");
            properties.put(
                    "http-server.https.port", Integer.toString(options.address().getPort()));
            properties.put("http-server.https.keystore.path", keyStore.toString());
        }
        properties.put("http-server.authentication.type", "PASSWORD");
        properties.put("password-authenticator.config-files", signIn.toString());
        properties.put("access-control.config-files", accessControl.toString());
        properties.put("http-server.log.enabled", "false");
        properties.put("sql.default-catalog", CATALOG);
        properties.put("sql.default-schema", "default");
        properties.put("sql.path", CATALOG + "." + PromqlFunction.SCHEMA);
        // The heap is shared with the ingester and the caches.
        properties.put("memory.heap-headroom-per-node", Runtime.getRuntime().maxMemory() / 2 + "B");
        properties.put("query.max-memory-per-node", Runtime.getRuntime().maxMemory() * 2 / 5 + "B");
        properties.put("query.max-history", "50");
        properties.put("query.min-expire-age", "1m");
        // An ended task holds some 25 kB until then. A worker's must outlast a coordinator's attempts to reach it.
        properties.put("task.info.max-age", options.certificate().isPresent() ? "10s" : "2m");
        // A small query in a cluster is mostly calls between its nodes, which these make fewer and cheaper.
        properties.put("exchange.acknowledge-pages", "false");
        properties.put("internal-communication.http2.enabled", "false");
        properties.putAll(options.overrides());
        return write(folder.resolve("config.properties"), properties);
    }

    private static Path write(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties.store(text, "Generated at each start");
        return PrivateFiles.write(file, text.toString(ISO_8859_1));
    }
}
