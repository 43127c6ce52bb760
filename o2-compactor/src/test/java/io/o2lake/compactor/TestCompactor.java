package io.o2lake.compactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.units.DataSize;
import io.o2lake.catalog.Authenticator;
import io.o2lake.http.HttpServer;
import io.o2lake.testing.Concurrently;
import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TestCompactor extends CompactedLake {
    @Test
    void anOpenHourIsMergedInTiers() throws Exception {
        config.setQuietTime(io.airlift.units.Duration.ZERO);
        flush(openHour, 7);
        compactor.mergeDue();
        assertThat(rowsByFile()).hasSize(7);
        flush(openHour, 1);
        compactor.mergeDue();
        assertThat(rowsByFile()).containsExactly(80L);

        flush(openHour, 8);
        compactor.mergeDue();
        assertThat(rowsByFile()).containsExactly(80L, 80L);
        assertThat(catalog.jobs().dueCount()).isZero();
        compactor.compactAll();
        assertThat(rowsByFile()).containsExactly(160L);
        assertEveryRowOnce();
    }

    @Test
    void aPastHourIsMergedWholeOnceQuietAndAgainForLateData() throws Exception {
        for (long merged : List.of(20L, 40L)) {
            flush(pastHour, 2);
            compactor.mergeDue();
            pass(Duration.ofMinutes(4));
            compactor.mergeDue();
            assertThat(rowsByFile()).startsWith(10L, 10L);

            pass(Duration.ofMinutes(1));
            compactor.mergeDue();
            assertThat(rowsByFile()).containsExactly(merged);
        }
        assertEveryRowOnce();
    }

    @Test
    void filesGrowToTheTargetSizeAndNoFurther() throws Exception {
        long target =
                config.setTargetSize(DataSize.valueOf("64kB")).getTargetSize().toBytes();
        Random random = new Random(1);
        for (int file = 0; file < 24; file++) {
            flush(pastHour.plusSeconds(file), 1000, _ -> "\"noise\":" + random.nextLong());
        }
        newCompactor().compactAll();

        assertThat(lake.files(APP)).hasSizeBetween(4, 8).allMatch(file -> file.storedBytes() <= target);
        assertThat(lake.files(APP))
                .filteredOn(file -> file.storedBytes() <= target / 2)
                .hasSizeLessThan(2);
        assertEveryRowOnce();
    }

    @Test
    void twoCompactorsShareTheWorkUnderIngest() throws Exception {
        List<Compactor> both = List.of(compactor, newCompactor());
        CountDownLatch writing = new CountDownLatch(1);
        Concurrently.run(3, thread -> {
            if (thread == 2) {
                try {
                    for (int file = 0; file < 30; file++) {
                        flush(pastHour.plus(Duration.ofHours(file % 3)), 1);
                        assertEveryRowOnce();
                    }
                } finally {
                    writing.countDown();
                }
            } else {
                while (!writing.await(10, TimeUnit.MILLISECONDS)) {
                    both.get(thread).compactAll();
                }
                both.get(thread).compactAll();
                assertThat(rowsByFile()).containsExactly(100L, 100L, 100L);
            }
            return thread;
        });

        pass(Duration.ofHours(2));
        Concurrently.run(2, thread -> {
            both.get(thread).cleanUp();
            return thread;
        });
        assertOnlyLiveObjects();
        assertEveryRowOnce();
    }

    @Test
    void aCompactorWorksUnasked() throws Exception {
        config.setInterval(io.airlift.units.Duration.valueOf("10ms"))
                .setQuietTime(io.airlift.units.Duration.ZERO)
                .setDeleteGrace(io.airlift.units.Duration.ZERO);
        flush(pastHour, 3);
        newCompactor();
        Eventually.succeeds(() -> assertThat(objects()).hasSize(2));
        assertEveryRowOnce();
    }

    @Test
    void theCompactCallFailsWhileTheStoreDoesAndIsCounted() throws Exception {
        flush(openHour, 2);
        try (HttpServer server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator("root", List.of("word")),
                () -> true,
                compactor::register)) {
            lake.store().failWrites = true;
            assertThat(call(server, "PUT", "/node/compact")).contains("\"code\":503", "No space left");
            lake.store().failWrites = false;
            assertThat(call(server, "PUT", "/node/compact")).contains("\"code\":200");
            assertThat(rowsByFile()).containsExactly(20L);
            assertThat(call(server, "GET", "/metrics"))
                    .contains(
                            "o2_compaction_merges_total 1.0",
                            "o2_compaction_failures_total 1.0",
                            "o2_compaction_backlog_hours 0.0");
        }
    }

    private static String call(HttpServer server, String method, String path) throws IOException, InterruptedException {
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                                    .header(
                                            "Authorization",
                                            "Basic " + Base64.getEncoder().encodeToString("root:word".getBytes(UTF_8)))
                                    .method(method, HttpRequest.BodyPublishers.noBody())
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    }
}
