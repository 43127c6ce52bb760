package io.o2lake.catalog;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * The connections to the catalog's database. In SQL, {@code <now>} is that database's clock in microseconds.
 *
 * <p>A transaction takes its row locks in the order {@code wals}, {@code watermarks}, {@code streams}, and then any
 * others, so that none deadlocks on PostgreSQL.
 */
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 8;
    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);
    private static final Duration OUTAGE_MEMORY = Duration.ofSeconds(1);

    // A WAL is removed once its commit returns, so commits must be durable; and a frozen process must lose its locks.
    private static final String POSTGRES_SESSION = """
            SELECT set_config('idle_in_transaction_session_timeout', '30s', false),
                set_config('default_transaction_isolation', 'read committed', false),
                set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)
            """;

    // By default its log grows to 4 MB before it is reused, which is more than a small disk keeps in reserve.
    private static final String SQLITE_SESSION = "PRAGMA wal_autocheckpoint = 100";

    private record Outage(CatalogException failure, long sinceNanos) {}

    private final Dialect dialect;
    private final HikariDataSource connections;
    private final Jdbi jdbi;
    private final KeptQueries kept = new KeptQueries();
    private volatile @Nullable Outage outage;

    public Database(DataSource source, Dialect dialect) {
        this.dialect = dialect;
        HikariConfig pool = new HikariConfig();
        pool.setDataSource(source);
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(CONNECTION_WAIT.toMillis());
        pool.setConnectionInitSql(dialect == Dialect.POSTGRESQL ? POSTGRES_SESSION : SQLITE_SESSION);
        try {
            connections = new HikariDataSource(pool);
        } catch (HikariPool.PoolInitializationException e) {
            throw unavailable(e);
        }
        jdbi = Jdbi.create(connections)
                .define("now", dialect.now)
                .define("greatest", dialect.greatest)
                .define("forUpdate", dialect.forUpdate)
                .define("skipLocked", dialect.skipLocked);
        try {
            migrate();
        } catch (RuntimeException e) {
            connections.close();
            throw e;
        }
    }

    /** The configured PostgreSQL database, or else SQLite in the given file. */
    public static Database open(CatalogConfig config, Path sqliteFile) throws IOException {
        return config.getUrl().isPresent()
                ? new Database(DataSources.postgres(config), Dialect.POSTGRESQL)
                : new Database(DataSources.sqlite(sqliteFile), Dialect.SQLITE);
    }

    private void migrate() {
        try {
            Flyway.configure(Database.class.getClassLoader())
                    .dataSource(connections)
                    .locations("classpath:io/o2lake/catalog/migrations")
                    .placeholders(Map.of(
                            "serial",
                            dialect.serialKey,
                            "lakeId",
                            UUID.randomUUID().toString(),
                            "secret",
                            Secrets.generate()))
                    // By default Flyway would go on with a schema that a later release made.
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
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
        // In an outage, requests that waited their turn are refused at once and do not each wait for a connection.
        Outage last = outage;
        if (last != null && System.nanoTime() - last.sinceNanos() < OUTAGE_MEMORY.toNanos()) {
            throw unavailable(last.failure());
        }
        try {
            return jdbi.withHandle(work::apply);
        } catch (ConnectionException e) {
            CatalogException failure = unavailable(e);
            // The pool also refuses a thread whose query was cancelled, which says nothing about the database.
            if (!Thread.currentThread().isInterrupted()) {
                outage = new Outage(failure, System.nanoTime());
            }
            throw failure;
        } catch (JdbiException e) {
            throw unavailable(e);
        }
    }

    private static CatalogException unavailable(Exception cause) {
        // A dropped connection's root cause has no message.
        String reason = Throwables.getCausalChain(cause).reversed().stream()
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(cause::toString);
        return new CatalogException("The catalog is unavailable: " + reason, cause);
    }

    /** Runs one statement, and returns how many rows it changed. */
    int update(String sql, Object... arguments) {
        return call(handle -> handle.execute(sql, arguments));
    }

    <T> List<T> list(RowReader<T> reader, String sql, Object... arguments) {
        return call(handle ->
                handle.select(sql, arguments).map((row, _) -> reader.read(row)).list());
    }

    <T> Optional<T> find(RowReader<T> reader, String sql, Object... arguments) {
        return list(reader, sql, arguments).stream().findFirst();
    }

    /** For the query of each ingest request, which costs several times as much to prepare as to run. */
    <T> Optional<T> findOften(RowReader<T> reader, String sql, Object... arguments) {
        if (dialect != Dialect.SQLITE) {
            return find(reader, sql, arguments);
        }
        return call(handle -> {
            try {
                return kept.find(handle.getConnection(), reader, sql, arguments);
            } catch (SQLException e) {
                throw unavailable(e);
            }
        });
    }

    long number(String sql, Object... arguments) {
        return find(row -> row.getLong(1), sql, arguments).orElseThrow();
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    <T> T inTransaction(Function<Handle, T> work) {
        return call(handle -> handle.inTransaction(work::apply));
    }

    /** Commits the work if it returns true, and undoes it otherwise. */
    boolean commitIf(Predicate<Handle> work) {
        return inTransaction(handle -> {
            boolean done = work.test(handle);
            if (!done) {
                handle.rollback();
            }
            return done;
        });
    }

    /** Reads one moment's state, and holds up no writer. */
    <T> T inSnapshot(Function<Handle, T> work) {
        if (dialect == Dialect.POSTGRESQL) {
            return inTransaction(handle -> {
                handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
                return work.apply(handle);
            });
        }
        return call(handle -> {
            handle.execute("BEGIN DEFERRED");
            try {
                return work.apply(handle);
            } finally {
                handle.execute("ROLLBACK");
            }
        });
    }

    static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }

    @Override
    public void close() {
        connections.close();
    }
}
