package io.o2lake.host;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Min;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public class SqlConfig {
    private @Nullable Path certificate;
    private @Nullable Path key;
    private int warmUpRounds = 50;
    private @Nullable Path catalogFolder;
    private @Nullable Path pluginFolder;

    public Optional<Path> getCertificate() {
        return Optional.ofNullable(certificate);
    }

    @Config("sql.tls.certificate")
    @ConfigDescription("PEM certificate chain of the SQL port; unset, the server makes its own")
    public SqlConfig setCertificate(@Nullable Path certificate) {
        this.certificate = certificate;
        return this;
    }

    public Optional<Path> getKey() {
        return Optional.ofNullable(key);
    }

    @Config("sql.tls.key")
    @ConfigDescription("Unencrypted PEM private key of that certificate")
    public SqlConfig setKey(@Nullable Path key) {
        this.key = key;
        return this;
    }

    @Min(0)
    public int getWarmUpRounds() {
        return warmUpRounds;
    }

    @Config("sql.warm-up-rounds")
    @ConfigDescription("Rounds of small queries at the start: one before the server is ready, the rest after")
    public SqlConfig setWarmUpRounds(int warmUpRounds) {
        this.warmUpRounds = warmUpRounds;
        return this;
    }

    public Optional<Path> getCatalogFolder() {
        return Optional.ofNullable(catalogFolder);
    }

    @Config("sql.catalog-dir")
    @ConfigDescription(
            "Folder of Trino catalog files for other lakes and systems, which only root may read unless they say so")
    public SqlConfig setCatalogFolder(@Nullable Path catalogFolder) {
        this.catalogFolder = catalogFolder;
        return this;
    }

    public Optional<Path> getPluginFolder() {
        return Optional.ofNullable(pluginFolder);
    }

    @Config("sql.plugin-dir")
    @ConfigDescription("Folder with a folder for each Trino plugin that those catalogs need")
    public SqlConfig setPluginFolder(@Nullable Path pluginFolder) {
        this.pluginFolder = pluginFolder;
        return this;
    }

    @AssertTrue(message = "sql.tls.certificate and sql.tls.key go together")
    public boolean isCertificateComplete() {
        return (certificate == null) == (key == null);
    }
}
