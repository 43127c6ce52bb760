package io.o2lake.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.Pattern;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public class CatalogConfig {
    private @Nullable String url;
    private @Nullable String user;
    private @Nullable String password;

    public Optional<@Pattern(regexp = "jdbc:postgresql://.*", message = "must start with jdbc:postgresql://") String>
            getUrl() {
        return Optional.ofNullable(url);
    }

    @Config("catalog.url")
    @ConfigDescription("JDBC URL of a PostgreSQL database; unset, the catalog is SQLite in the data folder")
    @ConfigSecuritySensitive
    public CatalogConfig setUrl(@Nullable String url) {
        this.url = url;
        return this;
    }

    public Optional<String> getUser() {
        return Optional.ofNullable(user);
    }

    @Config("catalog.user")
    @ConfigDescription("PostgreSQL user")
    public CatalogConfig setUser(@Nullable String user) {
        this.user = user;
        return this;
    }

    public Optional<String> getPassword() {
        return Optional.ofNullable(password);
    }

    @Config("catalog.password")
    @ConfigDescription("That user's password")
    @ConfigSecuritySensitive
    public CatalogConfig setPassword(@Nullable String password) {
        this.password = password;
        return this;
    }
}
