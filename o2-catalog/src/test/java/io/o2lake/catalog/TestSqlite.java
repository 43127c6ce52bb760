package io.o2lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jdbi.v3.core.ConnectionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

/** SQLite can refuse to begin a transaction, or end one itself, without its driver taking note. */
class TestSqlite {
    private static final String ADD = "INSERT INTO organizations (name) VALUES (?)";

    @TempDir
    Path folder;

    private SQLiteDataSource source;
    private Database database;

    @BeforeEach
    void open() throws IOException {
        source = (SQLiteDataSource) DataSources.sqlite(folder.resolve("catalog.sqlite"));
        source.getConfig().setBusyTimeout(50);
        database = new Database(source, Dialect.SQLITE);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void transactionsWorkAfterALockWasHeldTooLong() throws SQLException {
        try (Connection other = source.getConnection();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            assertThatThrownBy(() -> database.inTransaction(handle -> handle.execute(ADD, "failed")))
                    .isInstanceOf(CatalogException.class)
                    .hasMessageContaining("locked");
        }
        assertTransactionsWork();
    }

    @Test
    void transactionsWorkAfterTheDiskWasFull() throws SQLException {
        assertThatThrownBy(() -> database.inTransaction(handle -> {
                    handle.select("PRAGMA max_page_count = 100")
                            .mapTo(long.class)
                            .one();
                    handle.execute(ADD, "failed");
                    return handle.execute(ADD, "x".repeat(1 << 20));
                }))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining("full");
        assertTransactionsWork();
    }

    @Test
    void theLogNeedsLittleDiskOnceALargeChangeIsOver() throws IOException {
        database.update(ADD, "x".repeat(1 << 20));
        for (int change = 0; change < 200; change++) {
            database.update(ADD, "org" + change);
        }
        assertThat(Files.size(folder.resolve("catalog.sqlite-wal"))).isLessThanOrEqualTo(512 << 10);
    }

    @Test
    void aCancelledCallerIsNoOutage() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> database.call(_ -> {
                        throw new ConnectionException(new SQLException("Interrupted during connection acquisition"));
                    }))
                    .isInstanceOf(CatalogException.class);
        } finally {
            Thread.interrupted();
        }
        assertThat(database.number("SELECT 1")).isEqualTo(1);
    }

    private void assertTransactionsWork() throws SQLException {
        assertThat(database.commitIf(handle -> handle.execute(ADD, "undone") == 0))
                .isFalse();
        assertThat(database.commitIf(handle -> handle.execute(ADD, "kept") == 1))
                .isTrue();
        try (Connection other = source.getConnection();
                Statement statement = other.createStatement();
                ResultSet names =
                        statement.executeQuery("SELECT group_concat(name ORDER BY name) FROM organizations")) {
            assertThat(names.getString(1)).isEqualTo("default,kept");
        }
    }
}
