package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestMembership extends OnBothDatabases {
    @Test
    void anExpiredLeaseGoesToOneClaimant() throws Exception {
        Wals wals = catalog.wals();
        Lease first = lake.lease(app);
        assertThat(wals.acquire(new Lease(first.walId(), "early"), "other", LONG))
                .isFalse();
        assertThat(wals.heartbeat(first, Duration.ZERO, Map.of(app.id(), new Wals.Backlog(3, 9))))
                .isTrue();
        assertThat(wals.status(first.walId()).orElseThrow().leased()).isFalse();

        assertThat(Concurrently.run(
                        6, thread -> wals.acquire(new Lease(first.walId(), "next" + thread), "other", LONG)))
                .containsOnlyOnce(true);
        assertThat(wals.heartbeat(first, LONG, Map.of())).isFalse();
        assertThat(wals.register(first, lake.stream("other").id())).isFalse();
        wals.deregister(first, app.id());
        wals.release(first);
        assertThat(wals.unfinished())
                .singleElement()
                .returns("ingester", Wals.Status::ingester)
                .returns(true, Wals.Status::leased)
                .returns(Map.of(app.id(), new Wals.Backlog(3, 9)), Wals.Status::backlogs);
    }

    @Test
    void onlyRetiringClearsASilentWal() {
        Wals wals = catalog.wals();
        Lease lease = lake.lease(app);
        assertThat(wals.retire(lease.walId())).isFalse();
        assertThat(wals.retire("unknown")).isFalse();
        catalog.expireLeases();
        assertThat(lake.snapshot(app).watermarks())
                .containsExactly(new Watermark(app.id(), lease.walId(), "ingester", 0));
        assertThat(catalog.streams().head(app.name(), lease.walId()))
                .isEqualTo(new StreamHead(app.id(), 0, 3650, true));

        assertThat(wals.retire(lease.walId())).isTrue();
        assertThat(lake.snapshot(app).watermarks()).isEmpty();
        assertThat(wals.unfinished()).isEmpty();
        assertThat(wals.heartbeat(lease, LONG, Map.of())).isFalse();
        assertThat(wals.acquire(lease, "ingester", LONG))
                .as("it turns up after all")
                .isTrue();
    }

    @Test
    void nodesJoinFallSilentAndLeave() {
        Nodes nodes = catalog.nodes();
        Nodes.Node worker = new Nodes.Node("w", "worker", "http://127.0.0.1:1", "http://127.0.0.1:2");
        Nodes.Node restarted = new Nodes.Node("i2", "ingester", worker.url(), "");
        nodes.join(new Nodes.Node("lost", "compactor", "http://127.0.0.1:3", ""), Duration.ofDays(-2));
        nodes.join(new Nodes.Node("i1", "ingester", worker.url(), ""), LONG);
        nodes.join(worker, Duration.ZERO);
        nodes.join(restarted, LONG);
        assertThat(nodes.list()).extracting(Nodes.Status::node).containsExactly(restarted, worker);
        assertThat(nodes.list()).extracting(Nodes.Status::alive).containsExactly(true, false);

        nodes.heartbeat(worker, LONG);
        nodes.leave("i2");
        assertThat(nodes.list())
                .singleElement()
                .returns(worker, Nodes.Status::node)
                .returns(true, Nodes.Status::alive);
    }
}
