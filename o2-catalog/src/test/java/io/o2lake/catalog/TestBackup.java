package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.catalog.access.Tokens;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.ColumnType;
import io.o2lake.testing.SharedServers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestBackup extends OnBothDatabases {
    @Test
    void everyTableLoadsIntoEitherDatabase(SharedServers servers, @TempDir Path folder) throws Exception {
        catalog.streams().update(app.id(), stream -> stream.admitting(Map.of("größe", ColumnType.DOUBLE)));
        List<LakeFile> inputs = lake.publish(app, file(app, 1), file(app, 2));
        MergeJob job = lake.claim();
        assertThat(lake.swap(job, inputs, file(app, 1, 2, 2))).isTrue();
        catalog.publications().stage(job, file(app, 1).key());
        catalog.streams()
                .delete(catalog.streams()
                        .findOrCreate(new StreamName("acme", "gone"))
                        .id());
        catalog.nodes().pinCertificate("https://127.0.0.1:1", "fingerprint");
        String token = catalog.accounts()
                .add(
                        Principal.root("root"),
                        "acme",
                        AccountKind.INGEST_TOKEN,
                        "shipper",
                        new AccountChange(null, StreamPatterns.of(List.of("app*")), null, null, null, false))
                .token()
                .orElseThrow();
        catalog.traceIndexes().stage(app.id());
        catalog.metrics()
                .describe("default", List.of(new MetricTables.Family("up", "gauge", "Whether it answers", "")));
        catalog.metrics().elect("default", "cluster", "first", LONG);
        catalog.views().create(new StreamName("default", "view"), "{}", false);
        catalog.statements().stage("insert", app.id(), List.of(file(app, 1).key()));
        catalog.erasures().begin(app, new Erasures.Request("root", "query", "DELETE FROM app"), LONG);
        catalog.organizations().setQuota("acme", 5_000_000_000L);
        catalog.noticeSettings()
                .put(new NoticeSettings.Setting("acme", NoticeSettings.Kind.TEMPLATE, "short", "", "{}"));
        catalog.rules().create(new StoredRule.Draft("rule", "acme", "", "", "{}", true), Instant.EPOCH);
        catalog.rules()
                .finish(new Rules.Run(
                        catalog.rules().claimDue(1, LONG).getFirst().rule(),
                        Instant.EPOCH,
                        "{}",
                        Instant.EPOCH,
                        List.of(new Deliveries.Letter("letter", "pager", "{}")),
                        List.of("{}")));
        catalog.nodes().join(new Nodes.Node("n", "worker", "http://127.0.0.1:1", ""), LONG);
        assertThat(lake.database.list(
                        row -> row.getString(1),
                        dialect == Dialect.SQLITE
                                ? "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
                                : "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .containsExactlyInAnyOrderElementsOf(Iterables.concat(Backup.TABLES, List.of("flyway_schema_history")));
        assertThat(Backup.TABLES).allMatch(table -> lake.database.number("SELECT count(*) FROM " + table) > 0);
        byte[] backup = write(catalog);

        for (Dialect target : Dialect.values()) {
            try (TestingCatalog restored = new TestingCatalog(target, servers, folder)) {
                load(restored.catalog, backup);
                assertThat(content(write(restored.catalog))).containsExactlyInAnyOrderElementsOf(content(backup));
                assertThat(restored.catalog.lake().state()).isEqualTo(LakeRow.State.RESTORING);
                assertThat(restored.snapshot(app)).isEqualTo(lake.snapshot(app));
                Roster roster = new Directory("root", restored.catalog.accounts()).roster();
                assertThat(roster.ofToken(Tokens.hash(token))
                                .orElseThrow()
                                .grants()
                                .get("acme")
                                .streams())
                        .hasToString("app*");
                assertThat(roster.ingestBytesPerSecond("acme")).isEqualTo(5_000_000_000L);
                restored.publish(app, file(app, 3));
                assertThat(restored.files(app)).hasSize(2).containsAll(lake.files(app));
            }
        }
    }

    @Test
    void aBackupShowsOneMomentAndHoldsUpNoWriter(SharedServers servers, @TempDir Path folder) throws Exception {
        // Random keys compress so badly that bytes come out before the later tables are read.
        lake.publish(app, Stream.generate(() -> file(app, 1)).limit(2000).toArray(LakeFile[]::new));
        ByteArrayOutputStream backup = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                if (size() / 8192 != (size() + length) / 8192) {
                    CompletableFuture.runAsync(() -> lake.publish(app, file(app, 2)))
                            .join();
                }
                super.write(bytes, offset, length);
            }
        };
        catalog.backup().write(backup);
        assertThat(lake.snapshot(app).watermarks()).hasSizeGreaterThan(2);

        try (TestingCatalog restored = new TestingCatalog(Dialect.SQLITE, servers, folder)) {
            load(restored.catalog, backup.toByteArray());
            assertThat(restored.files(app)).hasSize(2000);
            assertThat(restored.snapshot(app).watermarks()).hasSize(1);
        }
    }

    @Test
    void aBadBackupIsRefusedAndChangesNothing() throws IOException {
        byte[] backup = write(catalog);
        lake.publish(app, file(app, 1));
        byte[] before = write(catalog);

        for (int length : new int[] {0, 5, backup.length / 2, backup.length - 9, backup.length - 1}) {
            assertRefused(Arrays.copyOf(backup, length), "the backup is damaged");
        }
        assertRefused(gzip(text(backup).replaceFirst("\"version\":1", "\"version\":2")), "upgrade to open it");
        assertRefused(
                gzip(text(backup).replace("\"streams\"", "\"strings\"")), "a table or column that no catalog has");
        assertRefused(gzip("{\"log\":\"hello\"}"), "not a backup");
        assertRefused(gzip(""), "not a backup");

        lake.database.update("ALTER TABLE wals RENAME TO away");
        ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
        assertThatThrownBy(() -> catalog.backup().write(unfinished)).isInstanceOf(CatalogException.class);
        lake.database.update("ALTER TABLE away RENAME TO wals");
        assertRefused(unfinished.toByteArray(), "it is cut off");

        assertThat(text(write(catalog))).isEqualTo(text(before));
    }

    private void assertRefused(byte[] backup, String message) {
        assertThatThrownBy(() -> load(catalog, backup))
                .isInstanceOf(UnreadableDataException.class)
                .hasMessageContaining(message);
    }

    private static byte[] write(Catalog catalog) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        catalog.backup().write(out);
        return out.toByteArray();
    }

    private static void load(Catalog catalog, byte[] backup) throws IOException {
        catalog.backup().load(new ByteArrayInputStream(backup), "the backup");
    }

    /** Its lines, without the numbers of the file list's rows and the lake's state, which a load sets anew. */
    private static List<String> content(byte[] backup) throws IOException {
        return text(backup)
                .replaceAll("\"id\":\\d+,\"account\"|\"described_version\":-\\d}", "")
                .lines()
                .toList();
    }

    private static String text(byte[] backup) throws IOException {
        return new String(new GZIPInputStream(new ByteArrayInputStream(backup)).readAllBytes(), UTF_8);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
