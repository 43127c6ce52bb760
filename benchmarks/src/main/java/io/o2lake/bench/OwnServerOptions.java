package io.o2lake.bench;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.store.Loader;
import io.o2lake.bench.store.O2Server;
import io.o2lake.bench.store.O2Store;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** For the commands that measure o2 alone. */
final class OwnServerOptions {
    @Mixin
    DatasetOptions data = new DatasetOptions();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for o2; may be repeated")
    List<String> settings = new ArrayList<>();

    O2Store start(Dataset dataset) throws IOException, SQLException, InterruptedException {
        return new O2Store(
                new O2Server.Launch(settings, false), new Loader(dataset, Bench.BODY_BYTES, Bench.CONNECTIONS));
    }
}
