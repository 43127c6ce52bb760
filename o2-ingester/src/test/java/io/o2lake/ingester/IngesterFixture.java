package io.o2lake.ingester;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Ints;
import io.o2lake.catalog.CatalogConfig;
import io.o2lake.catalog.Database;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Wals;
import io.o2lake.http.ApiException;
import io.o2lake.lake.LakeConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake on a watched file system. Rows go to the stream {@code s}, and are told apart by their column {@code n}. */
abstract class IngesterFixture {
    final WatchedFiles files = new WatchedFiles();
    final IngesterConfig config = TestingLake.onlyWhenAsked();
    final LakeConfig lakeConfig = new LakeConfig().setLeaseDuration(io.airlift.units.Duration.valueOf("1d"));
    Path folder;
    TestingLake lake;

    @BeforeEach
    void open(@TempDir Path temporary) throws IOException {
        folder = files.wrapPath(temporary);
        lake = new TestingLake(
                folder, config, lakeConfig, Database.open(new CatalogConfig(), temporary.resolve("catalog.sqlite")));
        lake.start();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    /** Also applies changed settings. */
    void crashAndRestart() throws IOException {
        lake.crash();
        lake.restart();
    }

    /** For what is done at each renewal of the lease. */
    void restartWithShortLease() throws IOException {
        lakeConfig.setLeaseDuration(io.airlift.units.Duration.valueOf("500ms"));
        crashAndRestart();
    }

    /** One request each. */
    void send(int... numbers) {
        for (int number : numbers) {
            lake.ingest("s", "{\"n\":" + number + "}");
        }
    }

    /** A row that compresses badly. */
    static String bulky(int number, int bytes) {
        byte[] noise = new byte[bytes * 3 / 4];
        new Random(number).nextBytes(noise);
        return "{\"n\":%s,\"noise\":\"%s\"}"
                .formatted(number, Base64.getEncoder().encodeToString(noise));
    }

    void assertRows(int... numbers) throws IOException {
        assertThat(lake.column("s", "n")).map(Integer::valueOf).containsExactlyElementsOf(Ints.asList(numbers));
    }

    long publishedRows() {
        return lake.files("s").stream().mapToLong(LakeFile::records).sum();
    }

    Wals wals() {
        return lake.lake().catalog().wals();
    }

    Path wal() {
        return lake.walRoot().resolve(lake.ingester().walId());
    }

    Path segment() throws IOException {
        return Iterables.getOnlyElement(MoreFiles.listFiles(wal()));
    }

    /** Fails these changes to the WAL's segments, and no others. */
    void failInWal(WatchedFiles.Action... actions) {
        files.before = change -> {
            if (Arrays.stream(actions).anyMatch(action -> change.is(action, ".wal"))) {
                throw new IOException("Input/output error");
            }
        };
    }

    static void assertUnavailable(Runnable request, String reason) {
        assertThatThrownBy(request::run)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        ApiException.class,
                        refusal -> assertThat(refusal.status().code()).isEqualTo(503));
    }
}
