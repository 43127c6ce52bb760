package io.o2lake.catalog;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The connections to the catalog's database. In SQL, {@code <now>} is that database's clock in microseconds. */
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 8;
    private static final int WAIT_MILLIS = 10_000;

    private final HikariDataSource connections;
    private final Jdbi jdbi;

    private Database(HikariConfig pool, String serialKey, String now) {
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(WAIT_MILLIS);
        connections = new HikariDataSource(pool);
        jdbi = Jdbi.create(connections).define("now", now);
        try {
            migrate(serialKey);
        } catch (RuntimeException e) {
            connections.close();
            throw e;
        }
    }

    public static Database sqlite(Path file) throws IOException {
        MoreFiles.createParentDirectories(file);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // A transaction that first reads and then writes would otherwise fail, not wait, when another writes.
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(WAIT_MILLIS);
        config.enforceForeignKeys(true);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        HikariConfig pool = new HikariConfig();
        pool.setDataSource(source);
        return new Database(
                pool, "INTEGER PRIMARY KEY AUTOINCREMENT", "CAST(unixepoch('subsec') * 1000000 AS INTEGER)");
    }

    private void migrate(String serialKey) {
        try {
            Flyway flyway = Flyway.configure(Database.class.getClassLoader())
                    .dataSource(connections)
                    .locations("classpath:io/o2lake/catalog/migrations")
                    .placeholders(Map.of("serial", serialKey))
                    // By default Flyway would go on with a schema that a later release made.
                    .ignoreMigrationPatterns(new String[0])
                    .load();
            flyway.migrate();
        } catch (FlywayException e) {
            String reason = String.valueOf(e.getMessage());
            throw new CatalogException(
                    reason.contains("not resolved locally")
                            ? "The catalog was written by a newer release: upgrade to open it"
                            : "Cannot prepare the catalog: " + reason,
                    e);
        }
    }

    /** Runs statements that each commit by themselves. */
    <T> T call(Function<Handle, T> work) {
        try {
            return jdbi.withHandle(work::apply);
        } catch (JdbiException e) {
            throw new CatalogException(
                    "The catalog is unavailable: " + Throwables.getRootCause(e).getMessage(), e);
        }
    }

    void run(Consumer<Handle> work) {
        call(handle -> {
            work.accept(handle);
            return true;
        });
    }

    <T> T inTransaction(Function<Handle, T> work) {
        return call(handle -> handle.inTransaction(work::apply));
    }

    @Override
    public void close() {
        connections.close();
    }
}
