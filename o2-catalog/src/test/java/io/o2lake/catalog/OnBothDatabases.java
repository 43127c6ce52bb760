package io.o2lake.catalog;

import io.o2lake.testing.SharedServers;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a subclass on a new catalog in SQLite, and on one in PostgreSQL. */
@ParameterizedClass
@EnumSource(Dialect.class)
@ExtendWith(SharedServers.Resolver.class)
abstract class OnBothDatabases {
    @Parameter
    Dialect dialect;

    TestingCatalog lake;
    Catalog catalog;
    StreamSchema app;

    @BeforeEach
    void open(SharedServers servers, @TempDir Path folder) throws Exception {
        lake = new TestingCatalog(dialect, servers, folder);
        catalog = lake.catalog;
        app = lake.stream("app");
    }

    @AfterEach
    void close() {
        if (lake != null) {
            lake.close();
        }
    }
}
