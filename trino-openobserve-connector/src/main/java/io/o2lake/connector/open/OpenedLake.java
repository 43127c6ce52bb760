package io.o2lake.connector.open;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.inject.ConfigurationException;
import io.airlift.configuration.ConfigurationFactory;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.ClusterTokens;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeRow;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.lake.Configs;
import io.o2lake.lake.DataLayout;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.Periodic;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.fresh.RemoteFreshRows;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.store.LocalStore;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.Stores;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A lake that others write, with this process's own connections to it. */
public final class OpenedLake {
    public static final Set<String> SETTINGS = Sets.union(
                    Configs.names(List.of(CatalogFileConfig.class, CatalogConfig.class, CacheConfig.class)),
                    Set.of("store.url"))
            .immutableCopy();

    private final Database database;
    private final Lake lake;
    private final FreshRows freshRows;
    private final Directory directory;
    private final Periodic accounts;

    private OpenedLake(Database database, Lake lake, String rootUser) {
        Catalog catalog = lake.catalog();
        this.database = database;
        this.lake = lake;
        this.freshRows = new RemoteFreshRows(
                new ClusterTokens(catalog.lake().secret(), Clock.systemUTC()), catalog.nodes()::isPinned);
        this.directory = new Directory(rootUser, catalog.accounts());
        this.accounts = new Periodic("accounts", Directory.REFRESH_INTERVAL, directory::refresh);
    }

    public static OpenedLake open(String catalogName, Map<String, String> settings) {
        try {
            return openOrRefuse(catalogName, Maps.filterValues(settings, value -> !value.isEmpty()));
        } catch (ConfigurationException e) {
            throw refusal(catalogName, Configs.describe(e));
        } catch (IOException | CatalogException | IllegalArgumentException e) {
            throw refusal(catalogName, String.valueOf(e.getMessage()));
        }
    }

    /** Without its cause, which Trino would log, and which may quote a secret. */
    private static TrinoException refusal(String catalogName, String reason) {
        return new TrinoException(
                StandardErrorCode.CONFIGURATION_INVALID,
                "Cannot open the lake of %s.properties: %s".formatted(catalogName, reason));
    }

    private static OpenedLake openOrRefuse(String catalogName, Map<String, String> settings) throws IOException {
        checkNames(settings);
        try (ConfigurationFactory factory = new ConfigurationFactory(settings)) {
            CatalogFileConfig file = factory.build(CatalogFileConfig.class);
            CatalogConfig catalog = factory.build(CatalogConfig.class);
            LakeConfig config = factory.build(LakeConfig.class);
            CacheConfig cache = factory.build(CacheConfig.class);
            Jvm.check(cache);
            DataLayout folder = locate(file, catalog, config);
            ObjectStore store = Stores.open(config, Maps.filterKeys(settings, Configs::isForCloud), folder.lake());
            Caches caches = Caches.create(
                    cache, store instanceof LocalStore ? Optional.empty() : emptyCache(file, catalogName));
            Database database = Database.open(catalog, folder.catalog());
            try {
                Lake lake = new Lake(new Catalog(database), store, caches, config);
                checkArgument(
                        lake.catalog().lake().state() == LakeRow.State.ATTACHED,
                        "its catalog belongs to no lake yet: check catalog.url, or start an ingester on it first");
                new Descriptions(lake).attach();
                return new OpenedLake(database, lake, file.getRootUser());
            } catch (IOException | RuntimeException e) {
                database.close();
                throw e;
            }
        }
    }

    private static void checkNames(Map<String, String> settings) {
        for (String name : settings.keySet()) {
            checkArgument(
                    SETTINGS.contains(name) || Configs.isForCloud(name),
                    "there is no setting '%s'. There are %s, and those of the store's cloud",
                    name,
                    String.join(", ", new TreeSet<>(SETTINGS)));
        }
        Configs.passwordInUrl(settings).ifPresent(refusal -> {
            throw new IllegalArgumentException(refusal);
        });
    }

    /** Nothing is created where a mistyped path leads. */
    private static DataLayout locate(CatalogFileConfig file, CatalogConfig catalog, LakeConfig config) {
        checkArgument(
                file.getDataFolder().isPresent()
                        || (catalog.getUrl().isPresent() && config.getStoreUrl().isPresent()),
                "set catalog.url and store.url as the lake's servers have them or, for a single server on this machine, data-dir");
        DataLayout folder = new DataLayout(file.getDataFolder().orElse(Path.of("")));
        checkArgument(
                catalog.getUrl().isPresent() || Files.isWritable(folder.catalog()),
                "%s is missing, or closed to the user %s: check data-dir, and run Trino as the server's user",
                folder.catalog(),
                System.getProperty("user.name"));
        String store = config.getStoreUrl().orElse(folder.lake().toString());
        checkArgument(
                store.contains("://") || Files.isDirectory(Path.of(store)), "%s is no folder: check store.url", store);
        return folder;
    }

    private static Optional<Path> emptyCache(CatalogFileConfig file, String catalogName) throws IOException {
        if (file.getCacheFolder().isEmpty()) {
            return Optional.empty();
        }
        Path own = file.getCacheFolder().get().resolve("o2-cache-" + catalogName);
        try {
            if (Files.exists(own)) {
                MoreFiles.deleteRecursively(own, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            return Optional.of(Files.createDirectories(own));
        } catch (IOException e) {
            throw new IOException("%s cannot be written: check cache.dir".formatted(own), e);
        }
    }

    public Lake lake() {
        return lake;
    }

    public FreshRows freshRows() {
        return freshRows;
    }

    /** The rights of the lake's account of that name. */
    public Principal principal(String user) {
        return directory.roster().principal(user);
    }

    public void close() {
        accounts.close();
        database.close();
    }
}
