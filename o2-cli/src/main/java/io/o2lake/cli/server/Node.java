package io.o2lake.cli.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Nodes;
import io.o2lake.catalog.PinnedCertificates;
import io.o2lake.catalog.access.Directory;
import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.ServerLog;
import io.o2lake.cli.Settings;
import io.o2lake.compactor.Compactor;
import io.o2lake.gateway.IngestRouter;
import io.o2lake.gateway.access.AccountRoutes;
import io.o2lake.gateway.access.OrganizationRoutes;
import io.o2lake.gateway.jaeger.JaegerRoutes;
import io.o2lake.gateway.page.PageRoutes;
import io.o2lake.gateway.prometheus.PrometheusRoutes;
import io.o2lake.gateway.prometheus.Sources;
import io.o2lake.gateway.search.SearchRoutes;
import io.o2lake.gateway.sql.SqlClient;
import io.o2lake.gateway.streams.StreamRoutes;
import io.o2lake.gateway.traces.TraceRoutes;
import io.o2lake.host.OtherCatalogs;
import io.o2lake.host.ServedCertificate;
import io.o2lake.host.TrinoHost;
import io.o2lake.http.HttpServer;
import io.o2lake.http.Sessions;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.protocol.IngestRoutes;
import io.o2lake.ingester.protocol.NodeRoutes;
import io.o2lake.lake.Lake;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.fresh.RemoteFreshRows;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.store.Ballast;
import io.o2lake.lake.store.Disk;
import io.o2lake.lake.store.LocalStore;
import io.o2lake.scheduler.Scheduler;
import io.o2lake.scheduler.api.RuleRoutes;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The roles of one process, started in the order in which they need each other and stopped in reverse. */
final class Node {
    private static final Duration BALLAST_INTERVAL = Duration.ofSeconds(1);

    private final DataFolder folder;
    private final Role role;
    private final Settings settings;
    private final Listeners listeners;
    private final PrintStream errors = System.err;
    private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();
    private volatile boolean ready;

    /** {@code lock} is held until the node stops. */
    Node(DataFolder folder, FileLock lock, Role role, Settings settings, Listeners listeners) {
        this.folder = folder;
        this.role = role;
        this.settings = settings;
        this.listeners = listeners;
        started.push(lock);
    }

    /** Returns once every role is served. The node stops when the JVM does. */
    void start(
            RootUser root,
            Optional<ServedCertificate> certificate,
            Optional<ServedCertificate> httpKey,
            LocalServer server)
            throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "shutdown"));
        ServerLog.start();
        keepNativeLibrariesInFolder();
        OtherCatalogs otherCatalogs = role.runsTrino() ? OtherCatalogs.of(settings.sql()) : OtherCatalogs.NONE;
        Lake lake = openLake();
        String secret = lake.catalog().lake().secret();
        ClusterTokens tokens = new ClusterTokens(secret, Clock.systemUTC());
        String host = listeners.advertisedHost(settings);
        String url = listeners.httpUrl(host, settings);
        if (httpKey.isPresent()) {
            lake.catalog().nodes().pinCertificate(url, server.httpFingerprint());
        }
        String sqlUrl = listeners.sqlUrl(host).toString();
        certificate.ifPresent(served -> pin(lake, sqlUrl, served.current()));
        SqlClient sql = keep(new SqlClient(
                lake.catalog().nodes(), tokens, certificate.map(_ -> listeners.sqlUrl(listeners.localHost()))));
        Directory directory = new Directory(root.email(), lake.catalog().accounts());
        keep(new Periodic("accounts", Directory.REFRESH_INTERVAL, directory::refresh));
        Authenticator authenticator = new Authenticator(directory, List.of(root.password(), server.secret()));

        Optional<Ingester> ingester = role.includes(Role.INGESTER)
                ? Optional.of(keep(new Ingester(lake, settings.ingester(), folder.root(), url, Clock.systemUTC())))
                : Optional.empty();
        Optional<Compactor> compactor = role.includes(Role.COMPACTOR)
                ? Optional.of(keep(new Compactor(lake, settings.compactor())))
                : Optional.empty();
        FreshRows remote = new RemoteFreshRows(tokens, lake.catalog().nodes()::isPinned);
        FreshRows freshRows = ingester.map(own -> FreshRows.preferring(own.walId(), own, remote))
                .orElse(remote);
        Optional<IngestRouter> router = role == Role.GATEWAY
                ? Optional.of(keep(new IngestRouter(lake.catalog().nodes(), tokens)))
                : Optional.empty();
        Optional<Scheduler> scheduler = role.includes(Role.SCHEDULER)
                ? Optional.of(new Scheduler(
                        lake,
                        freshRows,
                        sql,
                        directory,
                        new Scheduler.Options(
                                settings.scheduler(),
                                settings.rulesFolder(),
                                settings.smtp(),
                                settings.promql(),
                                settings.ingester())))
                : Optional.empty();
        keep(new HttpServer(
                listeners.http(role), httpKey.map(key -> key::current), authenticator, () -> ready, routes -> {
                    // Of two routes that match, the earlier wins, and an ingester serves /api/{org}.
                    OrganizationRoutes.register(routes, lake.catalog(), directory);
                    new Sessions(authenticator, tokens).register(routes);
                    PageRoutes.register(routes);
                    ingester.ifPresent(own -> {
                        IngestRoutes.register(routes, own);
                        NodeRoutes.register(routes, own, tokens);
                    });
                    compactor.ifPresent(own -> own.register(routes));
                    StreamRoutes.register(routes, lake);

                    AccountRoutes.register(routes, lake.catalog(), directory);
                    SearchRoutes.register(routes, lake.catalog().streams(), sql);
                    TraceRoutes.register(routes, lake.catalog().streams(), sql);
                    JaegerRoutes.register(routes, lake.catalog().streams(), sql);
                    RuleRoutes.register(routes, lake.catalog());
                    scheduler.ifPresent(own -> own.export(routes.metrics()));
                    if (role.runsTrino()) {
                        CacheMetrics.register(routes.metrics(), lake.caches());
                    }
                    if (role.runsTrino() || role == Role.GATEWAY) {
                        PrometheusRoutes.register(routes, settings.promql(), Sources.of(lake, freshRows));
                    }
                    router.ifPresent(own -> own.register(routes));
                }));

        // Queries read an ingester's rows over HTTP until they are published, so the ports must close after it.
        ingester.filter(started::remove).ifPresent(started::push);
        Optional<TrinoHost> trino = Optional.empty();
        if (role.runsTrino()) {
            trino = Optional.of(TrinoHost.start(
                    new TrinoHost.Options(
                            listeners.sql(),
                            host,
                            certificate.map(ServedCertificate::current),
                            secret,
                            folder.run().resolve("trino"),
                            otherCatalogs,
                            settings.sql().getPluginFolder(),
                            settings.workloads(),
                            trinoProperties()),
                    lake,
                    freshRows,
                    authenticator));
        }
        String trinoUrl = trino.map(
                        own -> role == Role.WORKER ? own.internalUri().toString() : sqlUrl)
                .orElse("");
        keep(new Membership(
                lake,
                new Nodes.Node(UUID.randomUUID().toString(), role.toString(), url, trinoUrl),
                trino.filter(_ -> role.includes(Role.COORDINATOR)).map(own -> own::announce)));
        if (role.includes(Role.COORDINATOR) && settings.sql().getWarmUpRounds() > 0) {
            keep(new WarmUp(server, lake.catalog(), settings.sql().getWarmUpRounds()));
        }
        scheduler.ifPresent(own -> keep(own).start());
        server.announce(folder);
        started.push(() -> Files.deleteIfExists(folder.localServer()));
        trino.ifPresent(own -> certificate.ifPresent(served -> followRenewals("sql-certificate", served, renewed -> {
            own.serve(renewed);
            pin(lake, sqlUrl, renewed);
        })));
        httpKey.ifPresent(served -> followRenewals("http-certificate", served, renewed -> {
            String fingerprint = PinnedCertificates.fingerprint(renewed.getCertificate());
            server.withHttpFingerprint(fingerprint).announce(folder);
            lake.catalog().nodes().pinCertificate(url, fingerprint);
        }));
        ready = true;
    }

    private static void pin(Lake lake, String url, KeyStore.PrivateKeyEntry certificate) {
        lake.catalog().nodes().pinCertificate(url, PinnedCertificates.fingerprint(certificate.getCertificate()));
    }

    private void followRenewals(String task, ServedCertificate served, ServedCertificate.Listener listener) {
        keep(new Periodic(task, ServedCertificate.REFRESH_INTERVAL, () -> served.refresh(listener)));
    }

    private Map<String, String> trinoProperties() {
        Map<String, String> properties = new HashMap<>(settings.trino());
        if (role == Role.ALL) {
            // With no workers to share a sort, its two further stages only cost time.
            properties.putIfAbsent("distributed-sort", "false");
        }
        return properties;
    }

    private Lake openLake() throws IOException {
        boolean alone = settings.catalog().getUrl().isEmpty();
        if (alone) {
            Ballast ballast = new Ballast(folder.ballast(), new Disk(folder.root(), settings.lake()));
            ballast.adjust();
            keep(new Periodic("ballast", BALLAST_INTERVAL, ballast::adjust));
        }
        Lake lake = settings.openLake(keep(settings.openDatabase(folder)), folder);
        lake = lake.withCaches(Caches.create(
                settings.cache(),
                lake.store() instanceof LocalStore
                        ? Optional.empty()
                        : Optional.of(Files.createDirectories(folder.run().resolve("cache")))));
        new Descriptions(lake).attach();
        if (alone) {
            // The catalog lies in the folder that we have locked, so whoever held a lease has gone.
            lake.catalog().expireLeases();
        }
        return lake;
    }

    private <T extends AutoCloseable> T keep(T part) {
        started.push(part);
        return part;
    }

    private void keepNativeLibrariesInFolder() throws IOException {
        // These unpack a native library at each start, and only an orderly exit of the JVM would remove it.
        String unpacked =
                Files.createDirectories(folder.run().resolve("native")).toString();
        List.of("org.sqlite.tmpdir", "aircompressor.tmpdir")
                .forEach(property -> System.getProperties().putIfAbsent(property, unpacked));
    }

    /** Exits with 0 only if every acknowledged row is published. A start that failed keeps its own status. */
    private void stop() {
        boolean wasReady = ready;
        ready = false;
        if (wasReady) {
            Uninterruptibles.sleepUninterruptibly(
                    settings.node().getShutdownDelay().toJavaTime());
        }
        boolean clean = true;
        for (AutoCloseable part : started) {
            try {
                part.close();
            } catch (Exception e) {
                errors.println(
                        "o2: Stopping without having published everything; the next start takes it from the WAL: "
                                + e.getMessage());
                clean = false;
            }
        }
        if (wasReady) {
            Runtime.getRuntime().halt(clean ? 0 : 1);
        }
    }
}
