package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.http.ApiException;
import io.o2lake.http.UnknownOutcomeException;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WatchedFiles;
import io.o2lake.lake.recovery.Check;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A seeded life of a lake. It notes what a power cut would leave at its steps, and may have steps fail. */
final class Scenario {
    private static final int FAULTY_ATTEMPTS = 6;
    private static final int MAX_ROUNDS = 10;
    private static final int OLD_HOURS = 240;

    private interface Operation {
        void run() throws Exception;
    }

    final List<Cut> cuts = new ArrayList<>();
    final Faults faults;
    private final Random random;
    private final Random luck;
    private final boolean faulty;
    private final int cutOneIn;
    private final WatchedCatalog catalog;
    private final DiskCache cache;
    private final TestingLake lake;
    private final Ledger ledger = new Ledger(new HashMap<>());
    private final long recent = Lakes.hoursAgo(3);
    private Optional<byte[]> backup = Optional.empty();
    private String doing = "";
    private boolean running;

    Scenario(long seed, boolean faulty, int cutOneIn, Path folder, WatchedCatalog catalog) throws IOException {
        this.random = new Random(seed);
        this.luck = new Random(random.nextLong());
        this.faults = new Faults(new Random(random.nextLong()));
        this.faulty = faulty;
        this.cutOneIn = cutOneIn;
        this.catalog = catalog;
        this.cache = new DiskCache(folder);
        WatchedFiles files = new WatchedFiles();
        files.after = cache;
        this.lake = Lakes.unstarted(files.wrapPath(folder), catalog);
        files.before = change -> {
            Step step = Step.of(change, folder, doing.equals("compaction"));
            // A cut before any other step leaves nothing that one before the next step could not.
            if (change.action() == WatchedFiles.Action.SYNC
                    ? !cache.isSynced(change.path())
                    : change.action() != WatchedFiles.Action.CREATE_FOLDER) {
                reach(step);
            }
            faults.onDisk(step, change.action());
        };
        catalog.watcher = step -> {
            reach(step);
            faults.inCatalog(step);
        };
    }

    private void reach(Step step) {
        if (luck.nextInt(cutOneIn) > 0) {
            return;
        }
        DiskCache.Luck kept = luck.nextBoolean()
                ? DiskCache.Luck.SOME
                : luck.nextBoolean() ? DiskCache.Luck.NOTHING : DiskCache.Luck.ALL;
        String name = "cut %s, at %s in %s, with %s of the unsynced kept".formatted(cuts.size(), step, doing, kept);
        try {
            cuts.add(new Cut(name, step, cache.cut(kept, luck), catalog.save(), backup, ledger.copy()));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    void run(int rounds) throws Exception {
        try {
            start();
            persist("settings", () -> Lakes.configure(lake, "parted", Lakes.partitionedBy("p")));
            for (int round = 0; round < rounds || (round < MAX_ROUNDS && sparedAKindOfStep()); round++) {
                ingest();
                persist("flush", lake::flush);
                List<Operation> operations = new ArrayList<>(List.of(
                        this::crash,
                        this::shutDown,
                        this::expire,
                        this::delete,
                        this::compact,
                        () -> backup = Optional.of(Lakes.backUp(lake)),
                        () -> persist("purge", () -> Lakes.purge(lake))));
                Collections.shuffle(operations, random);
                for (Operation operation : operations) {
                    ingest();
                    operation.run();
                }
            }
            finish();
        } finally {
            lake.crash();
            catalog.watcher = _ -> {};
        }
    }

    private boolean sparedAKindOfStep() {
        return faulty && faults.failed.elementSet().size() < Step.values().length;
    }

    /** Whatever failed on the way, nothing of it is left. */
    private void finish() throws IOException {
        doing = "the end";
        lake.flush();
        Lakes.purge(lake);
        ledger.verify(lake);
        Check.Outcome check = new Check(lake.lake(), true).run();
        assertThat(check.faults()).isEmpty();
        assertThat(check.strays()).allMatch(key -> key.endsWith(".partial"));
        assertThat(lake.lake().catalog().files().knownKeys()).hasSize((int) check.files());
        assertThat(lake.lake().catalog().wals().unfinished()).isEmpty();
        assertThat(MoreFiles.listFiles(lake.walRoot()))
                .singleElement()
                .satisfies(wal -> assertThat(MoreFiles.listFiles(wal)).isEmpty());
    }

    private void ingest() throws Exception {
        for (int requests = random.nextInt(1, faulty ? 5 : 3); requests > 0; requests--) {
            ingest(anyStream());
        }
    }

    private String anyStream() {
        return Ledger.STREAMS.get(random.nextInt(Ledger.STREAMS.size()));
    }

    private void ingest(String stream) throws Exception {
        int request = ledger.rows().size();
        StringBuilder body = new StringBuilder();
        for (int rows = random.nextInt(2, 5); rows > 0; rows--) {
            int number = ledger.rows().size();
            // The type of v widens as these come, and its text must stay.
            String value = switch (random.nextInt(16)) {
                case 0 -> number + ".5";
                case 1 -> Long.toString((1L << 60) + number);
                case 2 -> "\"text" + number + "\"";
                default -> Integer.toString(number);
            };
            boolean old = stream.equals("brief") && (rows == 1 || random.nextBoolean());
            long hour = old ? -OLD_HOURS : stream.equals("plain") ? random.nextInt(2) : 0;
            body.append("{\"_timestamp\":%s,\"v\":%s,\"p\":%s,\"c%s\":true,\"log\":\"row %s\"}\n"
                    .formatted(
                            recent + hour * FileKey.HOUR_MICROS + random.nextInt(1_000_000),
                            value,
                            random.nextInt(2),
                            number / 16,
                            number));
            ledger.rows().put(value.replace("\"", ""), new Ledger.Row(stream, request, old, Ledger.Fate.UNDECIDED));
        }
        attempt("ingest", faulty, () -> {
            try {
                assertThat(lake.ingest(stream, body.toString()).refusals().count())
                        .isZero();
                ledger.decide(row -> row.request() == request, Ledger.Fate.KEPT);
            } catch (ApiException | CatalogException e) {
                ledger.decide(row -> row.request() == request, Ledger.Fate.GONE);
                throw e;
            }
        });
    }

    private void start() throws Exception {
        running = false;
        persist("start", lake::start);
        running = true;
    }

    private void crash() throws Exception {
        lake.crash();
        start();
    }

    private void shutDown() throws Exception {
        running = false;
        attempt("shutdown", faulty, lake.ingester()::close);
        crash();
    }

    private void compact() throws Exception {
        for (int flushes = 0; flushes < 2; flushes++) {
            ingest("brief");
            persist("flush", lake::flush);
        }
        persist("compaction", () -> Lakes.compact(lake));
    }

    /** The retention is lengthened again, so that a row which came back would stay to be seen. */
    private void expire() throws Exception {
        ingest("brief");
        persist("flush", lake::flush);
        ledger.decide(Ledger.Row::old, Ledger.Fate.EXPIRING);
        persist("settings", () -> Lakes.configure(lake, "brief", settings -> settings.withRetentionDays(5)));
        persist("expiry", () -> Lakes.expire(lake));
        ledger.decide(Ledger.Row::old, Ledger.Fate.GONE);
        persist("settings", () -> Lakes.configure(lake, "brief", settings -> settings.withRetentionDays(0)));
    }

    private void delete() throws Exception {
        String stream = anyStream();
        Optional<StreamSchema> found = lake.lake().catalog().streams().find(new StreamName("default", stream));
        if (found.isPresent()) {
            ledger.decide(row -> row.stream().equals(stream), Ledger.Fate.UNDECIDED);
            persist("deletion", () -> lake.delete(found.get().id()));
            ledger.decide(row -> row.stream().equals(stream), Ledger.Fate.GONE);
        }
    }

    /** Tries until it works, which it must once nothing fails. */
    private void persist(String name, Operation operation) throws Exception {
        int attempts = 0;
        while (!attempt(name, faulty && attempts < FAULTY_ATTEMPTS, operation)) {
            attempts++;
            catalog.expireMergeLeases();
        }
    }

    private boolean attempt(String name, boolean mayFail, Operation operation) throws Exception {
        doing = name;
        if (mayFail) {
            faults.arm();
        }
        boolean worked = false;
        try {
            operation.run();
            faults.heal();
            worked = true;
        } catch (IOException | ApiException | CatalogException | UnknownOutcomeException e) {
            if (!faults.heal()) {
                throw e;
            }
        }
        if (running) {
            ledger.verify(lake);
        }
        return worked;
    }
}
