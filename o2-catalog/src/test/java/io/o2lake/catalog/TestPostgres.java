package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.testing.Concurrently;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.SharedServers;
import io.o2lake.testing.TestingPostgres;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jdbi.v3.core.ConnectionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** What only a server, with locks on single rows, can show. */
@ExtendWith(SharedServers.Resolver.class)
class TestPostgres {
    private TestingPostgres server;
    private TestingCatalog lake;
    private StreamSchema app;

    @BeforeEach
    void open(SharedServers servers, @TempDir Path folder) throws Exception {
        server = servers.postgres();
        lake = new TestingCatalog(Dialect.POSTGRESQL, servers, folder);
        app = lake.stream("app");
    }

    @AfterEach
    void close() {
        if (lake != null) {
            lake.close();
        }
    }

    @Test
    void aClaimPassesOverALockedJob() {
        lake.publish(app, file(app, 0));
        lake.publish(app, file(app, FileKey.HOUR_MICROS));
        MergeJob claimed = lake.database.inTransaction(other -> {
            other.execute("UPDATE merge_jobs SET forced = 0 WHERE hour = 0");
            return CompletableFuture.supplyAsync(lake::claim)
                    .orTimeout(20, TimeUnit.SECONDS)
                    .join();
        });
        assertThat(claimed.hour()).isEqualTo(1);
        assertThat(lake.claim().hour()).isZero();
    }

    @Test
    void claimingUploadsCannotDeadlockWithTheirPublication() {
        List<FileKey> keys = TestingCatalog.keys(List.of(file(app, 1), file(app, 2)));
        lake.catalog.publications().abandon(keys);
        // A scan of the table now meets the second file first, as it does once PostgreSQL reuses space.
        lake.database.update("UPDATE staged_files SET staged_at = 0 WHERE position = 0");

        String unstage = "DELETE FROM staged_files WHERE position = ?";
        Future<List<FileKey>> claim = lake.database.inTransaction(publication -> {
            publication.execute(unstage, 0);
            Future<List<FileKey>> waiting =
                    blocked(() -> lake.catalog.publications().claimAbandoned(LONG, 10));
            publication.execute(unstage, 1);
            return waiting;
        });
        assertThat(claim).succeedsWithin(LONG).isEqualTo(List.of());
    }

    @Test
    void retentionThatIsLengthenedWhileItIsAppliedTakesNothing() {
        lake.publish(app, file(app, lake.daysAgo(3)));
        lake.catalog.lake().setDefaultRetention(1);
        assertNothingExpires("UPDATE lake SET retention_days = 9", lake.catalog.removals()::expireByAge);
        lake.setRetention(app, 1);
        assertNothingExpires("UPDATE streams SET retention_days = 9", lake.catalog.removals()::expireByAge);
        lake.catalog.lake().setMaxBytes(1);
        assertNothingExpires("UPDATE lake SET max_bytes = 0", lake.catalog.removals()::expireBySize);
    }

    private void assertNothingExpires(String change, Supplier<Integer> expiry) {
        Future<Integer> expired = lake.database.inTransaction(handle -> {
            handle.execute(change);
            return blocked(expiry);
        });
        assertThat(expired).succeedsWithin(LONG).isEqualTo(0);
    }

    /** Starts a call, and returns once it waits for a lock or has ended. */
    private <T> Future<T> blocked(Supplier<T> call) {
        Future<T> result = CompletableFuture.supplyAsync(call, Thread::startVirtualThread);
        while (!result.isDone() && lake.database.number("SELECT count(*) FROM pg_locks WHERE NOT granted") == 0) {
            Thread.onSpinWait();
        }
        return result;
    }

    @Test
    void anOutageIsACatalogExceptionAndHeals() throws Exception {
        List<LakeFile> files = lake.publish(app, file(app, 1));
        server.stop();
        try {
            assertThatThrownBy(() -> lake.stream("other"))
                    .isInstanceOf(CatalogException.class)
                    .hasMessageStartingWith("The catalog is unavailable: ");
            assertThatThrownBy(lake::reopen)
                    .isInstanceOf(CatalogException.class)
                    .hasMessageStartingWith("The catalog is unavailable: ");
        } finally {
            server.start();
        }
        Eventually.succeeds(() -> assertThat(lake.files(app)).isEqualTo(files));
    }

    @Test
    void aDroppedConnectionIsExplained() throws Exception {
        assertThatThrownBy(() -> lake.database.call(handle -> {
                    throw new ConnectionException(new SQLException("An I/O error occurred", new EOFException()));
                }))
                .hasMessage("The catalog is unavailable: An I/O error occurred");
    }

    @Test
    void nodesCanStartTogetherOnAnEmptyDatabase(@TempDir Path folder) throws Exception {
        CatalogConfig config = new CatalogConfig()
                .setUrl(server.newDatabase())
                .setUser(TestingPostgres.USER)
                .setPassword(TestingPostgres.PASSWORD);
        List<String> secrets = Concurrently.run(4, _ -> {
            try (Database database = Database.open(config, folder)) {
                return new Catalog(database).lake().secret();
            }
        });
        assertThat(Set.copyOf(secrets))
                .hasSize(1)
                .doesNotContain(lake.catalog.lake().secret());

        assertThatThrownBy(() -> Database.open(config.setPassword("mistyped"), folder))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("mistyped");
        assertThatThrownBy(() -> Database.open(config.setUrl("jdbc:postgresql://127.0.0.1:port/db?password=x"), folder))
                .hasMessage("catalog.url is not a valid JDBC URL");
    }

    @Test
    void creatingAStreamHoldsUpNoMerge() {
        lake.publish(app, file(app, 1));
        MergeJob job = lake.claim();
        lake.database.inTransaction(creation -> {
            Streams.lockOrganization(creation, "default");
            return assertThat(blocked(() ->
                            lake.catalog.publications().stage(job, file(app, 2).key())))
                    .isDone();
        });
    }

    @Test
    void theUrlsOwnOptionsCount() {
        PGSimpleDataSource source = (PGSimpleDataSource)
                DataSources.postgres(new CatalogConfig().setUrl("jdbc:postgresql://127.0.0.1/db?socketTimeout=7"));
        assertThat(source.getSocketTimeout()).isEqualTo(7);
        assertThat(source.getConnectTimeout()).isEqualTo(5);
    }

    @Test
    void aServerThatTakesNoWritesIsNeverRead() throws IOException {
        lake.database.update(
                "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = on', current_database()); END $$");
        assertThatThrownBy(lake::reopen).isInstanceOf(CatalogException.class).hasMessageContaining("targetServerType");
    }
}
