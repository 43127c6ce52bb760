package io.o2lake.catalog;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.sqlite.SQLiteConnection;

/**
 * Keeps queries prepared on SQLite's connections, as PostgreSQL's driver does by itself. Safe for many threads, each with
 * a connection of its own.
 */
final class KeptQueries {
    private record Key(SQLiteConnection connection, String sql) {}

    // Closing a connection closes its statements.
    private final Map<Key, PreparedStatement> statements = new ConcurrentHashMap<>();

    <T> Optional<T> find(Connection pooled, Database.RowReader<T> reader, String sql, Object... arguments)
            throws SQLException {
        Key key = new Key(pooled.unwrap(SQLiteConnection.class), sql);
        PreparedStatement statement = statements.get(key);
        if (statement == null) {
            forgetClosed();
            statement = key.connection().prepareStatement(sql);
            statements.put(key, statement);
        }
        try {
            for (int index = 0; index < arguments.length; index++) {
                statement.setObject(index + 1, arguments[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
            }
        } catch (SQLException e) {
            statements.remove(key);
            statement.close();
            throw e;
        }
    }

    private void forgetClosed() {
        statements.keySet().removeIf(key -> key.connection().getDatabase().isClosed());
    }
}
