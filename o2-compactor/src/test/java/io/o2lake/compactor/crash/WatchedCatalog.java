package io.o2lake.compactor.crash;

import com.google.common.reflect.Reflection;
import io.o2lake.catalog.DataSources;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.Dialect;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.sqlite.SQLiteConnection;

/** A real SQLite catalog whose commits a test sees and may fail. SQLite's own durability is taken on trust. */
final class WatchedCatalog implements AutoCloseable {
    interface Watcher {
        void see(Step step) throws IOException;
    }

    /** What this throws reaches the caller as the database's failure. */
    volatile Watcher watcher = _ -> {};

    private final Path file;
    private final Connection direct;
    private final Database database;
    private final byte[] empty;

    WatchedCatalog(Path file) throws IOException, SQLException {
        this.file = file;
        DataSource source = DataSources.sqlite(file);
        this.direct = unsynced(source.getConnection());
        this.database = new Database(
                Reflection.newProxy(DataSource.class, (_, method, arguments) -> {
                    Object result = invoke(source, method, arguments);
                    return result instanceof Connection connection ? watch(unsynced(connection)) : result;
                }),
                Dialect.SQLITE);
        this.empty = save();
    }

    Database database() {
        return database;
    }

    /** All that is committed now. */
    byte[] save() throws SQLException {
        return direct.unwrap(SQLiteConnection.class).serialize("main");
    }

    /** This is far quicker than opening another database. */
    void load(byte[] saved) throws IOException, SQLException {
        execute(direct, "restore from '%s'".formatted(Files.write(Path.of(file + ".saved"), saved)));
    }

    /** Makes it a new catalog, of no lake. */
    void lose() throws IOException, SQLException {
        load(empty);
        execute(direct, "UPDATE lake SET id = '%s'".formatted(UUID.randomUUID()));
    }

    /** As if the lease's duration had passed. */
    void expireMergeLeases() throws SQLException {
        execute(direct, "UPDATE merge_jobs SET lease_expires_at = 0");
    }

    private static Connection unsynced(Connection connection) throws SQLException {
        execute(connection, "PRAGMA synchronous = OFF");
        return connection;
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    private Connection watch(Connection connection) {
        StringBuilder transaction = new StringBuilder();
        return Reflection.newProxy(Connection.class, (_, method, arguments) -> {
            if (method.getName().equals("commit")) {
                return commit(transaction.toString(), connection, method, arguments);
            }
            Object result = invoke(connection, method, arguments);
            if (method.getName().equals("setAutoCommit")) {
                transaction.setLength(0);
            } else if (result instanceof PreparedStatement statement
                    && arguments[0] instanceof String sql
                    && sql.matches("(?s)\\s*(INSERT|UPDATE|DELETE).*")) {
                transaction.append(sql);
                return connection.getAutoCommit() ? watch(statement, sql) : statement;
            }
            return result;
        });
    }

    private PreparedStatement watch(PreparedStatement statement, String sql) {
        return Reflection.newProxy(
                PreparedStatement.class,
                (_, method, arguments) -> method.getName().startsWith("execute")
                        ? commit(sql, statement, method, arguments)
                        : invoke(statement, method, arguments));
    }

    private Object commit(String sql, Object target, Method method, Object[] arguments) throws Throwable {
        List<Step> steps = Step.ofCommit(sql);
        try {
            watcher.see(steps.getFirst());
            Object result = invoke(target, method, arguments);
            watcher.see(steps.getLast());
            return result;
        } catch (IOException e) {
            throw new SQLException(e);
        }
    }

    private static Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() throws SQLException {
        database.close();
        direct.close();
    }
}
