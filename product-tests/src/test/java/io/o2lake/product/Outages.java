package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.testing.Concurrently;
import java.sql.SQLException;

/** Stops what a cluster stands on, and starts it again. */
record Outages(Cluster cluster, Ledger ledger) {
    void ofTheStore() throws Exception {
        assertThat(ledger.send(ingester())).isEqualTo(Ledger.Fate.ACKNOWLEDGED);
        cluster.flush();

        cluster.s3.stop();
        try {
            assertThat(ledger.send(ingester())).as("the WAL takes rows").isEqualTo(Ledger.Fate.ACKNOWLEDGED);
            assertThat(ingester().call("PUT", "/node/flush", "").statusCode()).isEqualTo(503);
            assertThatThrownBy(() -> ledger.verify(cluster.coordinator))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("Cannot read files/default/");
            fillMemory();
        } finally {
            cluster.s3.start();
        }
        assertHeals();
    }

    /** Near its limit an ingester holds each request back for a while, so they go several at a time. */
    private void fillMemory() throws Exception {

        Await.until(
                "a whole wave is refused",
                () -> !Concurrently.run(8, _ -> ledger.send(ingester(), 16_000)).contains(Ledger.Fate.ACKNOWLEDGED));
    }

    void ofTheCatalog() throws Exception {
        assertThat(ledger.send(ingester())).isEqualTo(Ledger.Fate.ACKNOWLEDGED);

        cluster.postgres.stop();
        try {
            assertThat(ledger.send(ingester())).isEqualTo(Ledger.Fate.REFUSED);
            assertThat(ingester().call("PUT", "/node/flush", "").statusCode()).isEqualTo(503);
            assertThatThrownBy(() -> ledger.verify(cluster.coordinator))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("The catalog is unavailable");
            cluster.run("nodes").assertRefused("The catalog is unavailable");
        } finally {
            cluster.postgres.start();
        }
        assertHeals();
    }

    private void assertHeals() throws Exception {
        for (ServerProcess each : cluster.ingesters) {
            Await.until("rows are taken again", () -> ledger.send(each) == Ledger.Fate.ACKNOWLEDGED);
        }
        Await.until(
                "queries work again",
                () -> ledger.tryToVerify(cluster.coordinator).isEmpty());
        cluster.flush();
        for (ServerProcess compactor : cluster.compactors) {
            Await.until(
                    "merging works again",
                    () -> compactor.call("PUT", "/node/compact", "").statusCode() == 200);
        }
        cluster.awaitWorker();
        ledger.verify(cluster.coordinator);
        assertThat(ledger.batches(Ledger.Fate.UNKNOWN)).isEmpty();
    }

    private ServerProcess ingester() {
        return cluster.ingesters.getFirst();
    }
}
