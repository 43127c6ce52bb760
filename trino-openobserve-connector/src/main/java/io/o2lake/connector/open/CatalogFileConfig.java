package io.o2lake.connector.open;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a Trino's catalog file has beyond the server's own settings. */
public class CatalogFileConfig {
    private @Nullable Path dataFolder;
    private @Nullable Path cacheFolder;
    private String rootUser = "";

    public Optional<Path> getDataFolder() {
        return Optional.ofNullable(dataFolder);
    }

    @Config("data-dir")
    @ConfigDescription("The data folder of a server on this machine, for a lake without PostgreSQL")
    public CatalogFileConfig setDataFolder(@Nullable Path dataFolder) {
        this.dataFolder = dataFolder;
        return this;
    }

    public Optional<Path> getCacheFolder() {
        return Optional.ofNullable(cacheFolder);
    }

    @Config("cache.dir")
    @ConfigDescription("A folder for bytes read from a bucket; unset, none are kept")
    public CatalogFileConfig setCacheFolder(@Nullable Path cacheFolder) {
        this.cacheFolder = cacheFolder;
        return this;
    }

    public String getRootUser() {
        return rootUser;
    }

    @Config("root-user")
    @ConfigDescription("The Trino user who may do everything; unset, nobody may")
    public CatalogFileConfig setRootUser(String rootUser) {
        this.rootUser = rootUser;
        return this;
    }
}
