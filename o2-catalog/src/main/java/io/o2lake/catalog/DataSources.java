package io.o2lake.catalog;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** How each database is connected to. */
public final class DataSources {
    private static final int SQLITE_BUSY_MILLIS = 10_000;
    private static final int SQLITE_LOG_BYTES = 512 << 10;
    // A call to a server that has gone silent must return, and a standby's snapshot could lack acknowledged rows.
    private static final String POSTGRES_DEFAULTS =
            "ApplicationName=o2&connectTimeout=5&socketTimeout=60&targetServerType=primary";

    private DataSources() {}

    public static DataSource sqlite(Path file) throws IOException {
        MoreFiles.createParentDirectories(file);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // A transaction that first reads and then writes would otherwise fail, not wait, when another writes.
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(SQLITE_BUSY_MILLIS);
        config.enforceForeignKeys(true);
        // Or each insert would be followed by a query.
        config.setGetGeneratedKeys(false);
        // Or the log would keep the size of the largest transaction for good.
        config.setJournalSizeLimit(SQLITE_LOG_BYTES);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    public static DataSource postgres(CatalogConfig config) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        // In the URL, where the last of a name counts: the driver would let its setters win over the operator's URL.
        String url = config.getUrl().orElseThrow();
        try {
            source.setUrl(url.replaceFirst("\\?|$", "?" + POSTGRES_DEFAULTS + "&"));
        } catch (IllegalArgumentException e) {
            // The driver's message repeats the URL, which may hold a password.
            throw new CatalogException("catalog.url is not a valid JDBC URL", e);
        }
        config.getUser().ifPresent(source::setUser);
        config.getPassword().ifPresent(source::setPassword);
        return source;
    }
}
