package io.o2lake.ingester;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.airlift.slice.Slices;
import io.airlift.units.Duration;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Watermark;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.o2lake.http.MemoryBudget;
import io.o2lake.lake.Lake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanSpec;
import io.o2lake.lake.store.LocalStore;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** A real catalog, store and ingester in a folder, which a test can crash and restart. */
public final class TestingLake implements FreshRows, AutoCloseable {
    private final Path folder;
    private final IngesterConfig config;
    private final Database database;
    private final FaultyStore store;
    private final Lake lake;
    private volatile Ingester ingester;

    /** A store that fails on demand. */
    public static final class FaultyStore extends LocalStore {
        public volatile boolean failWrites;

        FaultyStore(Path folder, LakeConfig config) throws IOException {
            super(folder, config);
        }

        @Override
        public OutputStream create(String key) throws IOException {
            if (failWrites) {
                throw new IOException("No space left on device");
            }
            return super.create(key);
        }
    }

    /** Nothing is published unless the test asks. */
    public TestingLake(Path folder) throws IOException {
        this(folder, onlyWhenAsked());
    }

    public TestingLake(Path folder, IngesterConfig config) throws IOException {
        this(folder, config, new LakeConfig(), Database.open(new CatalogConfig(), folder.resolve("catalog.sqlite")));
        start();
    }

    /** Nothing runs until {@link #start}. */
    public TestingLake(Path folder, IngesterConfig config, LakeConfig lakeConfig, Database database)
            throws IOException {
        this.folder = folder;
        this.config = config;
        this.database = database;
        this.store = new FaultyStore(folder.resolve("lake"), lakeConfig);
        this.lake = new Lake(new Catalog(database), store, lakeConfig);
    }

    public static IngesterConfig onlyWhenAsked() {
        return new IngesterConfig().setFlushAge(new Duration(1, TimeUnit.DAYS));
    }

    public void start() throws IOException {
        new Descriptions(lake).attach();
        restart();
    }

    public Lake lake() {
        return lake;
    }

    public FaultyStore store() {
        return store;
    }

    public Ingester ingester() {
        return ingester;
    }

    public Path walRoot() {
        return folder.resolve("wal").resolve(lake.catalog().lake().settings().id());
    }

    public Path path(String key) {
        return folder.resolve("lake").resolve(key);
    }

    public Intake.Result ingest(String stream, String json) {
        return ingest("default", stream, json);
    }

    public Intake.Result ingest(String org, String stream, String json) {
        byte[] body = json.getBytes(UTF_8);
        try (MemoryBudget.Account account = ingester.newAccount()) {
            return ingester.submit(intake ->
                            intake.ingestJson(new StreamName(org, stream), Slices.wrappedBuffer(body), account))
                    .join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(e.getCause());
            throw e;
        }
    }

    public void flush() throws IOException {
        ingester.flush();
    }

    /** As the streams API does it. */
    public void delete(long streamId) throws IOException {
        lake.catalog().streams().delete(streamId);
        new Descriptions(lake).describe(lake.catalog().streams().find(streamId).orElseThrow());
    }

    public void crash() {
        if (ingester != null) {
            ingester.abandon();
        }
    }

    public void restart() throws IOException {
        lake.catalog().expireLeases();
        ingester = new Ingester(lake, config, folder, "test-ingester", Clock.systemUTC());
    }

    public Snapshot snapshot(String stream) {
        return lake.catalog().streams().snapshot("default", stream).orElseThrow();
    }

    public List<LakeFile> files(String stream) {
        Snapshot snapshot = snapshot(stream);
        return lake.catalog().files().list(snapshot.schema(), snapshot.filesVersion(), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** One column of every row as text, in order of arrival. */
    public List<String> column(String stream, String column) throws IOException {
        return column(snapshot(stream), column, new Filter.And(List.of()));
    }

    public List<String> column(Snapshot snapshot, String column, Filter filter) throws IOException {
        return column(snapshot, column, filter, this);
    }

    List<String> column(Snapshot snapshot, String column, Filter filter, FreshRows freshRows) throws IOException {
        StreamSchema schema = snapshot.schema();
        ColumnType type = requireNonNullElse(schema.type(column), ColumnType.VARCHAR);
        ScanSpec spec = new ScanSpec(snapshot, filter, List.of(Column.SEQUENCE, new Column(column, type)), false);
        List<Map.Entry<Long, Optional<String>>> rows = new ArrayList<>();
        try (Scan scan = new Scan(lake, freshRows, spec, ScanPlanner.plan(lake.catalog(), snapshot, filter))) {
            while (!scan.isFinished()) {
                Page page = scan.advance();
                if (page != null) {
                    Block texts = Casts.cast(page.getBlock(1), type, ColumnType.VARCHAR);
                    for (int row = 0; row < page.getPositionCount(); row++) {
                        rows.add(
                                Map.entry(BigintType.BIGINT.getLong(page.getBlock(0), row), Optional.ofNullable((String)
                                        VarcharType.VARCHAR.getObjectValue(texts, row))));
                    }
                }
            }
        }
        return rows.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(row -> row.getValue().orElse(null))
                .toList();
    }

    @Override
    public Reply read(Watermark after, int schemaVersion) throws IOException {
        return ingester.read(after, schemaVersion);
    }

    @Override
    public void publish(Watermark of) throws IOException {
        ingester.publish(of);
    }

    @Override
    public void close() {
        crash();
        database.close();
    }
}
