package io.o2lake.lake.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.Module;
import com.google.inject.spi.Message;
import io.airlift.bootstrap.ApplicationConfigurationException;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.bootstrap.LifeCycleManager;
import io.o2lake.lake.LakeConfig;
import io.opentelemetry.api.OpenTelemetry;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.azure.AzureAuthAccessKeyConfig;
import io.trino.filesystem.azure.AzureAuthManagedIdentityConfig;
import io.trino.filesystem.azure.AzureAuthOAuthConfig;
import io.trino.filesystem.azure.AzureFileSystemConfig;
import io.trino.filesystem.azure.AzureFileSystemFactory;
import io.trino.filesystem.azure.AzureFileSystemModule;
import io.trino.filesystem.gcs.GcsFileSystemConfig;
import io.trino.filesystem.gcs.GcsFileSystemFactory;
import io.trino.filesystem.gcs.GcsFileSystemModule;
import io.trino.filesystem.gcs.GcsServiceAccountAuthConfig;
import io.trino.filesystem.s3.FileSystemS3;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3FileSystemModule;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** Opens the store that the settings name. Each cloud's own settings are those of Trino's file system for it. */
public final class Stores {
    public static final List<String> SETTING_PREFIXES = List.of("s3.", "gcs.", "azure.");

    // Trino's defaults would hold a query for minutes in an outage, and 64 MB for each upload.
    private static final Map<String, String> S3_DEFAULTS =
            Map.of("s3.max-error-retries", "5", "s3.streaming.part-size", "8MB");

    private Stores() {}

    public static List<Class<?>> configClasses() {
        return List.of(
                S3FileSystemConfig.class,
                GcsFileSystemConfig.class,
                GcsServiceAccountAuthConfig.class,
                AzureFileSystemConfig.class,
                AzureAuthAccessKeyConfig.class,
                AzureAuthOAuthConfig.class,
                AzureAuthManagedIdentityConfig.class);
    }

    public static ObjectStore open(LakeConfig config, Map<String, String> cloudSettings, Path defaultFolder)
            throws IOException {
        String url = config.getStoreUrl().orElse("");
        if (!url.contains("://")) {
            if (!cloudSettings.isEmpty()) {
                throw new IOException("%s has no use unless store.url names a bucket"
                        .formatted(Collections.min(cloudSettings.keySet())));
            }
            Path folder = url.isEmpty() ? defaultFolder : Path.of(url);
            if (Files.isRegularFile(folder)) {
                throw new IOException(folder + " is not a folder: check store.url");
            }
            return new LocalStore(folder, config);
        }
        try {
            Location root = Location.of(url.endsWith("/") ? url : url + "/");
            checkArgument(root.host().isPresent(), "it names no bucket");
            TrinoFileSystemFactory factory = switch (root.scheme().orElse("")) {
                case "s3" ->
                    create(
                            new S3FileSystemModule(),
                            Key.get(TrinoFileSystemFactory.class, FileSystemS3.class),
                            S3_DEFAULTS,
                            cloudSettings);
                case "gs" ->
                    create(new GcsFileSystemModule(), Key.get(GcsFileSystemFactory.class), Map.of(), cloudSettings);
                case "abfs", "abfss" ->
                    create(new AzureFileSystemModule(), Key.get(AzureFileSystemFactory.class), Map.of(), cloudSettings);
                default -> throw new IOException("store.url must be a folder, or start with s3://, gs:// or abfs://");
            };
            return new ObjectStore(factory.create(ConnectorIdentity.ofUser("o2")), root, url);
        } catch (ApplicationConfigurationException e) {
            throw new IOException(
                    e.getErrors().stream().map(Message::getMessage).collect(joining("; ")), e);
        } catch (RuntimeException e) {
            throw new IOException(
                    "Cannot open %s: %s"
                            .formatted(url, Throwables.getRootCause(e).getMessage()),
                    e);
        }
    }

    private static TrinoFileSystemFactory create(
            Module module,
            Key<? extends TrinoFileSystemFactory> key,
            Map<String, String> defaults,
            Map<String, String> settings) {
        Injector injector = new Bootstrap(
                        module, binder -> binder.bind(OpenTelemetry.class).toInstance(OpenTelemetry.noop()))
                .doNotInitializeLogging()
                .disableSystemProperties()
                .quiet()
                .setOptionalConfigurationProperties(defaults)
                .setRequiredConfigurationProperties(settings)
                .initialize();
        keepOpenAtExit(injector.getInstance(LifeCycleManager.class));
        return injector.getInstance(key);
    }

    /** Airlift would close the client on SIGTERM, just when an ingester has to publish, and has no option not to. */
    private static void keepOpenAtExit(LifeCycleManager lifeCycle) {
        try {
            Field hook = LifeCycleManager.class.getDeclaredField("shutdownHook");
            hook.setAccessible(true);
            Runtime.getRuntime()
                    .removeShutdownHook((Thread) requireNonNull(((AtomicReference<?>) hook.get(lifeCycle)).get()));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Airlift's LifeCycleManager has changed", e);
        }
    }
}
