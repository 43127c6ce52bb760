package io.o2lake.host;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import io.o2lake.catalog.access.Grant;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.lake.Configs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The Trino catalogs that an operator has added. Only the root user sees one, unless its file names organizations in
 * {@code readable-by}. Rights go by organization, and never by the accounts of another lake: any admin here can give an
 * account whatever name is free.
 */
public record OtherCatalogs(Map<String, OtherCatalogs.Entry> byName) {
    public static final OtherCatalogs NONE = new OtherCatalogs(Map.of());
    private static final String READERS = "readable-by";
    private static final String SUFFIX = ".properties";

    /** @param properties Trino's */
    public record Entry(Map<String, String> properties, Set<String> readers) {
        boolean isLake() {
            return OpenObservePlugin.CONNECTOR_NAME.equals(properties.get("connector.name"));
        }

        @Override
        public String toString() {
            return properties.keySet().toString();
        }
    }

    public static OtherCatalogs of(SqlConfig config) throws IOException {
        checkFolder("sql.plugin-dir", config.getPluginFolder());
        checkFolder("sql.catalog-dir", config.getCatalogFolder());
        return config.getCatalogFolder().isPresent()
                ? read(config.getCatalogFolder().get())
                : NONE;
    }

    private static void checkFolder(String setting, Optional<Path> folder) throws IOException {
        if (folder.isPresent() && !Files.isDirectory(folder.get())) {
            throw new IOException(
                    "%s is no folder: check %s".formatted(folder.get().toAbsolutePath(), setting));
        }
    }

    private static OtherCatalogs read(Path folder) throws IOException {
        Map<String, Entry> catalogs = new HashMap<>();
        for (Path file : MoreFiles.listFiles(folder)) {
            if (file.toString().endsWith(SUFFIX)) {
                String name = MoreFiles.getNameWithoutExtension(file);
                if (!name.matches("[a-z0-9_-]+")
                        || Set.of(TrinoHost.CATALOG, "system").contains(name)) {
                    throw new IOException(
                            "Rename %s: a catalog's name has only a-z, 0-9, _ and -, and is neither %s nor system"
                                    .formatted(file, TrinoHost.CATALOG));
                }
                catalogs.put(name, entry(file));
            }
        }
        return new OtherCatalogs(Map.copyOf(catalogs));
    }

    private static Entry entry(Path file) throws IOException {
        Map<String, String> properties = new HashMap<>(Configs.read(file));
        String readers = requireNonNullElse(properties.remove(READERS), "");
        if (!properties.containsKey("connector.name")) {
            throw new IOException(file + " needs a connector.name");
        }
        Entry entry = new Entry(
                properties,
                ImmutableSet.copyOf(
                        Splitter.on(',').trimResults().omitEmptyStrings().split(readers.toLowerCase(Locale.ROOT))));
        if (entry.isLake() && (properties.size() == 1 || properties.containsKey("root-user"))) {
            throw new IOException(
                    "%s must name a lake, by catalog.url and store.url or by data-dir, and no root-user: this server's is root there too"
                            .formatted(file));
        }
        return entry;
    }

    /** What is left of a user's rights in a catalog. In another lake, that is reading their own streams of the same names. */
    public Principal rights(String catalog, Principal user) {
        if (user.isRoot() || catalog.equals(TrinoHost.CATALOG)) {
            return user;
        }
        Entry entry = byName.getOrDefault(catalog, new Entry(Map.of(), Set.of()));
        Map<String, Grant> kept = Maps.filterEntries(
                user.grants(),
                grant -> entry.readers().contains(grant.getKey())
                        && user.may(Right.READ, grant.getKey())
                        // Patterns of streams say nothing of another system's tables.
                        && (entry.isLake() || grant.getValue().streams().coversAll()));
        return new Principal(
                user.name(),
                user.scope(),
                Map.copyOf(Maps.transformValues(kept, grant -> new Grant(Role.VIEWER, grant.streams()))));
    }

    /** Whether whoever may use the catalog at all may read all of it. */
    public boolean isReadWhole(String catalog) {
        Entry entry = byName.get(catalog);
        return entry != null && !entry.isLake();
    }
}
