package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.testing.TestingPostgres;
import io.o2lake.testing.TestingS3;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One cluster goes through all of these in turn, as its start is expensive. Each can also be run alone. */
@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class TestCluster {
    private final Workload workload = new Workload();
    private final List<Ledger> ledgers = new ArrayList<>();
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private Path folder;
    private Cluster cluster;
    private ServerProcess coordinator;
    private ServerProcess ingester;
    private Federation federation;
    private int rounds;

    @BeforeAll
    void start(@TempDir Path folder, ServerProcess single) throws Exception {
        this.folder = folder;
        cluster = keep(new Cluster(folder, keep(new TestingPostgres()), keep(new TestingS3())));
        coordinator = cluster.coordinator;
        ingester = cluster.ingesters.getFirst();
        cluster.ingesters.forEach(each -> each.addArguments(RollingRestart.DELAY));
        federation = new Federation(folder, cluster, single);
        cluster.start();
    }

    private <T extends AutoCloseable> T keep(T part) {
        started.push(part);
        return part;
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : started) {
            part.close();
        }
    }

    private Ledger newLedger(String stream) {
        ledgers.add(new Ledger(stream));
        return ledgers.getLast();
    }

    /** Returns the bodies, of which each ingester got half. */
    private List<String> sendRound() throws Exception {
        List<String> bodies = workload.requests(rounds++);
        for (int index = 0; index < bodies.size(); index++) {
            cluster.ingesters.get(index % 2).ingest(Workload.STREAM, bodies.get(index));
        }
        return bodies;
    }

    /** First, so that the coordinator has never met the ingester's old certificate. The two swap theirs. */
    @Test
    @Order(0)
    void testRenewedCertificatesAreServedAndTrusted() throws Exception {
        new ClusterAccess(cluster).swapCertificates();
    }

    @Test
    @Order(1)
    void testItAnswersAsTheSingleProcessDoes(ServerProcess single) throws Exception {
        for (String body : sendRound()) {
            single.ingest(Workload.STREAM, body);
        }
        Map<String, List<List<Object>>> expected = workload.answers(single);
        assertThat(expected)
                .containsEntry("SELECT count(*) FROM workload", List.of(List.of((long) Workload.ROUND_RECORDS)));

        assertThat(workload.answers(coordinator)).as("before a flush").isEqualTo(expected);
        assertThat(Cluster.sum(cluster.ingesters, "o2_wal_unpublished_rows")).isEqualTo(Workload.ROUND_RECORDS);
        assertThat(coordinator.column("""
                SELECT sum(processed_input_rows) > 0 FROM system.runtime.tasks JOIN system.runtime.nodes USING (node_id)
                WHERE NOT coordinator""")).as("the worker reads rows").containsExactly(true);

        ingester.flush();
        assertThat(workload.answers(coordinator))
                .as("after one ingester's flush")
                .isEqualTo(expected);

        cluster.flush();
        assertThat(Cluster.sum(cluster.ingesters, "o2_wal_unpublished_rows")).isZero();
        assertThat(workload.answers(coordinator)).as("after a flush").isEqualTo(expected);

        cluster.compact();
        assertThat(Cluster.sum(cluster.compactors, "o2_compaction_merges_total"))
                .as("one merge an hour")
                .isEqualTo(3);
        assertThat(workload.answers(coordinator)).as("after merging").isEqualTo(expected);
        assertThat(cluster.worker.metrics().get("o2_index_cache_misses_total"))
                .as("the worker reads files")
                .isPositive();
    }

    @Test
    @Order(2)
    void testEveryDaemonServesItsHealthAndItsOwnMetrics() throws Exception {
        for (ServerProcess daemon : cluster.processes()) {
            ServerProcess.succeed(daemon.send(daemon.anonymousRequest("/healthz")));
            Set<String> names = daemon.metrics().keySet();
            assertThat(names.contains("o2_index_cache_hits_total"))
                    .isEqualTo(daemon.equals(coordinator) || daemon.equals(cluster.worker));
            for (String name : List.of("o2_ingest_rows_accepted_total", "o2_wal_bytes", "o2_publication_lag_seconds")) {
                assertThat(names.contains(name)).as(name).isEqualTo(cluster.ingesters.contains(daemon));
            }
            assertThat(names.contains("o2_compaction_backlog_hours")).isEqualTo(cluster.compactors.contains(daemon));
        }
        double accepted = ingester.metrics().get("o2_ingest_rows_accepted_total");
        ingester.ingest("counted", "{\"n\":1} {\"n\":2} {\"n\":3,\"_timestamp\":\"2001-01-01T00:00:00Z\"}");
        assertThat(ingester.metrics())
                .containsEntry("o2_ingest_rows_accepted_total", accepted + 2)
                .containsEntry("o2_ingest_rows_refused_total", 1.0);
        assertThat(cluster.ingesters.getLast().metrics()).containsEntry("o2_ingest_rows_refused_total", 0.0);
    }

    @Test
    @Order(3)
    void testAScatteredTraceComesBackWhole() throws Exception {
        new ScatteredTrace(cluster, Instant.now().truncatedTo(ChronoUnit.HOURS).minusSeconds(86_400)).sendAndCheck();
    }

    @Test
    @Order(3)
    void testFreshRowsNeedANodesToken() throws Exception {
        new ClusterAccess(cluster).askForFreshRowsWithoutAToken();
    }

    @Test
    @Order(4)
    void testSqlErasesFromBothIngestersAndCopiesThroughTheBucket() throws Exception {
        new AcrossNodes(cluster).eraseAndCopy();
    }

    @Test
    @Order(4)
    void testAGatewaySpreadsRecordsAndSearches() throws Exception {
        new AcrossNodes(cluster).sendAndSearchThroughAGateway();
    }

    @Test
    @Order(4)
    void testNoTrinoPortTakesABareUserName() throws Exception {
        new ClusterAccess(cluster).sendABareUserName();
    }

    @Test
    @Order(4)
    void testATokenWorksAndIsRevokedOnEveryNode() throws Exception {
        new ClusterAccess(cluster).useAndRevokeAToken();
    }

    @Test
    @Order(4)
    void testAnIngesterWithTlsIsLoadedAndReadAndTakesNoPlainHttp() throws Exception {
        new ClusterAccess(cluster).loadAndReadOverTls();
    }

    @Test
    @Order(4)
    void testAStockTrinoWithThePluginReadsTwoLakesAndKeepsOrganizationsApart() throws Exception {
        sendRound();
        federation.checkOnAStockTrino(workload);
    }

    @Test
    @Order(4)
    void testOtherCatalogsAreRootsUnlessTheyNameAnOrganization() throws Exception {
        federation.checkOnTheCluster();
    }

    @Test
    @Order(5)
    void testRestartingEachIngesterFailsNoQueryAndLosesNoRow() throws Exception {
        new RollingRestart(cluster, newLedger("rolled")).run();
    }

    @Test
    @Order(6)
    void testALostIngesterIsNamedAndRetiredAndItsFolderPublishedLater() throws Exception {
        ServerProcess lost = cluster.ingesters.getLast();
        lost.ingest("retired", "{\"n\":1}");
        cluster.flush();
        ingester.ingest("retired", "{\"n\":2}");
        lost.ingest("retired", "{\"n\":3} {\"n\":4} {\"n\":5}");
        SentSpan.send(
                lost,
                "default",
                "retired",
                new SentSpan("1".repeat(32), 1, 0, "lost", "lost", 1, Instant.now(), 1, ""));
        ServerProcess.succeed(
                lost.call("POST", "/api/default/ingest/metrics/_json", "{\"__name__\":\"retired\",\"value\":1}"));
        String sql = "SELECT n FROM retired ORDER BY n";

        String nodes = coordinator.run("nodes").succeeded();
        for (ServerProcess daemon : cluster.processes()) {
            assertThat(nodes)
                    .containsPattern("(?m)^%s +%s +(up|silent) ".formatted(cluster.roleOf(daemon), daemon.url()));
        }

        lost.kill();
        assertThatThrownBy(() -> coordinator.query(sql))
                .hasMessageContainingAll(
                        "Ingester " + lost.url(), "default.retired", "allow_partial_results", "./o2 retire");
        new AcrossNodes(cluster).doWithout(lost, "retired");
        assertThat(coordinator.run("sql", "--partial", sql).out()).isEqualTo("n\n-\n1\n2\n");
        Await.until(
                "its WAL is listed as silent",
                () -> cluster.run("nodes").succeeded().matches("(?s).*%s +silent +5 .*".formatted(lost.url())));
        assertThat(cluster.run("retire", lost.url()).succeeded())
                .containsPattern("default.retired +3 +received after")
                .contains("Nothing was changed");
        assertThatThrownBy(() -> coordinator.query(sql)).hasMessageContaining(lost.url());

        assertThat(cluster.run("retire", lost.url(), "--yes").succeeded()).contains("Retired " + lost.url());
        assertThat(coordinator.column(sql)).containsExactly(1L, 2L);

        lost.start();
        assertThat(coordinator.column(sql)).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    @Order(7)
    void testAnS3OutageGivesRetryableRefusalsAndHeals() throws Exception {
        new Outages(cluster, newLedger("s3_outage")).ofTheStore();
    }

    @Test
    @Order(8)
    void testAPostgresOutageGivesRetryableRefusalsAndHeals() throws Exception {
        new Outages(cluster, newLedger("postgres_outage")).ofTheCatalog();
    }

    /** For a longer run: {@code -Dtest='TestCluster#testRandomKills*' -Do2.kills=100}, and {@code -Do2.seed} for another. */
    @Test
    @Order(9)
    void testRandomKillsLoseAndDoubleNothing() throws Exception {
        Ledger ledger = newLedger("killed");
        Map<String, Long> counts = new RandomKills(cluster, ledger).run(Integer.getInteger("o2.kills", 3));

        cluster.flush();
        cluster.compact();
        ledger.verify(coordinator);
        assertThat(coordinator.column("SELECT count(*) FROM killed")).containsExactly(ledger.seenRows());
        System.out.printf("%s rows, each once, after %s%n", ledger.seenRows(), counts);
    }

    @Test
    @Order(10)
    void testKilledSchedulersMissAndDoubleNothing() throws Exception {
        System.out.println(new KilledSchedulers(cluster).run(Integer.getInteger("o2.kills", 3)));
    }

    @Test
    @Order(11)
    void testRestoreAndRecoverGiveTheSameAnswersAfterLaterMerges() throws Exception {
        sendRound();
        cluster.flush();
        Tenants.Login kept = new ClusterAccess(cluster).addServiceAccount("kept");
        Path backup = folder.resolve("catalog.backup");
        assertThat(coordinator.run("backup", backup.toString()).succeeded()).contains("Wrote the catalog");

        double merges = Cluster.sum(cluster.compactors, "o2_compaction_merges_total");
        sendRound();
        cluster.flush();
        cluster.compact();
        assertThat(Cluster.sum(cluster.compactors, "o2_compaction_merges_total"))
                .isGreaterThan(merges);
        Map<String, List<List<Object>>> expected = workload.answers(coordinator);
        int streams = new SearchApi(coordinator).get("streams").path("total").asInt();
        assertThat(cluster.run("check").succeeded()).contains(": 0 faults, and 0 objects");
        for (ServerProcess process : cluster.processes()) {
            assertThat(process.log())
                    .as("after every outage")
                    .doesNotContain(cluster.secrets())
                    .doesNotContain(process.password(), kept.secret());
        }
        cluster.processes().forEach(ServerProcess::kill);

        String restored = "--set=catalog.url=" + cluster.postgres.newDatabase();
        String recovered = "--set=catalog.url=" + cluster.postgres.newDatabase();
        String outcome = "The catalog has %s streams".formatted(streams);
        assertThat(cluster.run("restore", backup.toString(), restored).succeeded())
                .contains(outcome);
        assertThat(cluster.run("recover", recovered).succeeded()).contains(outcome, "no user, token or quota");

        List<ServerProcess> successors = List.of(cluster.add("coordinator"), cluster.add("coordinator"));
        successors.getFirst().addArguments(restored);
        successors.getLast().addArguments(recovered);
        ServerProcess.startAll(successors);
        assertThat(ClusterAccess.signInStatuses(kept, successors))
                .as("restored, recovered")
                .containsExactly(200, 401);
        for (ServerProcess successor : successors) {
            assertThat(workload.answers(successor)).isEqualTo(expected);
            for (Ledger ledger : ledgers) {
                ledger.verify(successor);
            }
        }
    }
}
