package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.UUID;

/** Statements and calls that each need several of a cluster's roles. */
record AcrossNodes(Cluster cluster) {
    void eraseAndCopy() throws Exception {
        ServerProcess coordinator = cluster.coordinator;
        cluster.ingesters.getFirst().ingest("people", "{\"n\":1} {\"n\":2}");
        cluster.ingesters.getLast().ingest("people", "{\"n\":3} {\"n\":4}");
        assertThat(coordinator.update("CREATE TABLE people_copy AS TABLE people"))
                .isEqualTo(4);
        assertThat(coordinator.update("DELETE FROM people WHERE n % 2 = 0")).isEqualTo(2);
        assertThat(coordinator.update("DELETE FROM people_copy")).isEqualTo(4);
        assertThat(coordinator.update("INSERT INTO people_copy TABLE people")).isEqualTo(2);
        assertThat(coordinator.column("SELECT n FROM people_copy ORDER BY n")).containsExactly(1L, 3L);
    }

    void sendAndSearchThroughAGateway() throws Exception {
        try (ServerProcess gateway = cluster.newProcess("gateway")) {
            gateway.start();
            // Each of these nodes has made up a root password of its own.
            Tenants.Login shipper = new Tenants.Login(
                    "default",
                    SearchApi.parse(gateway.call("POST", "/api/default/ingestion-tokens", "{\"name\":\"routed\"}")
                                    .body())
                            .get("token")
                            .asText());
            post(gateway, shipper, "routed/_json", "{\"body\":\"by HTTP\"}");
            post(gateway, shipper, "routed/_json", "{\"body\":\"by HTTP\"}");
            HttpRequest.Builder export = shipper.sign(gateway.anonymousRequest("/"))
                    .uri(URI.create("http://127.0.0.1:%s/opentelemetry.proto.collector.logs.v1.LogsService/Export"
                            .formatted(gateway.ports().grpc())))
                    .headers("organization", "default", "stream-name", "routed");
            gateway.send(OneRecord.GRPC.attach(export, "POST", "routed", "by gRPC"));
            assertThat(new SearchApi(gateway)
                            .search(SearchApi.request("SELECT body FROM routed", 0, 0))
                            .findValuesAsText("body"))
                    .containsExactly("by gRPC", "by HTTP", "by HTTP");
            for (ServerProcess ingester : cluster.ingesters) {
                long before = files("routed");
                ingester.flush();
                assertThat(files("routed"))
                        .as("after the flush of " + ingester.url())
                        .isGreaterThan(before);
            }
            for (String job : List.of("a", "b")) {
                post(
                        gateway,
                        shipper,
                        "ingest/metrics/_json",
                        "{\"__name__\":\"routed\",\"value\":21,\"job\":\"" + job + "\"}");
            }
            for (ServerProcess ingester : cluster.ingesters) {
                assertThat(new SearchApi(gateway)
                                .get("prometheus/api/v1/query?query=sum(routed)")
                                .at("/data/result/0/value/1")
                                .asText())
                        .isEqualTo("42");
                ingester.flush();
            }
            assertThat(cluster.coordinator.column("SELECT sum(value) FROM default_metrics.routed"))
                    .containsExactly(42.0);
            useOneSessionEverywhere(gateway);
            assertThat(gateway.stop()).isZero();
        }
    }

    private void useOneSessionEverywhere(ServerProcess gateway) throws Exception {
        Tenants.Login user = new Tenants.Login("roaming", "a password");
        ServerProcess.succeed(gateway.call(
                "POST",
                "/api/default/users",
                "{\"email\":\"%s\",\"password\":\"%s\",\"role\":\"editor\"}".formatted(user.user(), user.secret())));
        String[] key = {"O2-Session-Key", UUID.randomUUID().toString()};
        ServerProcess withTls = cluster.ingesters.getLast();
        List<String> cookie = Splitter.on("; ")
                .splitToList(withTls.send(user.sign(withTls.anonymousRequest("/auth/session"))
                                .headers(key)
                                .POST(HttpRequest.BodyPublishers.noBody()))
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow());
        assertThat(cookie).contains("Secure");
        for (ServerProcess node : Iterables.concat(cluster.processes(), List.of(gateway))) {
            assertThat(node.send(node.anonymousRequest("/"))
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .startsWith("default-src 'none'; script-src 'self'; style-src 'self';");
            ServerProcess.succeed(node.send(
                    node.anonymousRequest("/api/default/streams").headers(key).header("Cookie", cookie.getFirst())));
        }
        // The gateway passes this on to an ingester.
        ServerProcess.succeed(gateway.send(
                gateway.anonymousRequest("/api/default/_license").headers(key).header("Cookie", cookie.getFirst())));
        ServerProcess.succeed(gateway.call("DELETE", "/api/default/users/roaming", ""));
    }

    /** The stream's rows {@code n} 1 and 2 can be read, and the lost ingester has more. */
    void doWithout(ServerProcess lost, String stream) throws Exception {
        SearchApi api = new SearchApi(cluster.ingesters.getFirst());
        ObjectNode search = SearchApi.request("SELECT n FROM %s ORDER BY n".formatted(stream), 0, 0);
        assertThat(api.search(search).path("message").asText()).contains(lost.url(), "is_partial");
        JsonNode partial = api.search(search.put("is_partial", true));
        assertThat(SearchApi.numbers(partial)).containsExactly(1L, 2L);
        assertThat(partial.path("function_error").toString()).contains(lost.url());
        assertThatThrownBy(() -> cluster.coordinator.update("DELETE FROM " + stream))
                .hasMessageContainingAll("Nothing was deleted", lost.url());
        if (Browser.isInstalled()) {
            browseWithout(lost, stream);
        }
    }

    /** The lost ingester also has a span and a sample under the stream's name. */
    private void browseWithout(ServerProcess lost, String stream) throws Exception {
        ServerProcess node = cluster.coordinator;
        try (Browser browser = new Browser(node, node.dataFolder().getParent())) {
            for (String view : List.of("metrics?q=", "traces?stream=", "logs?stream=")) {
                browser.signIn(node.user(), node.password(), view + stream);
                browser.expect(
                        "[role=alert] span",
                        "The ingester %s cannot be reached, and holds data that is not yet published."
                                .formatted(lost.url()));
                browser.press("Show partial results");
                browser.expect(
                        ".notice span",
                        "Partial results: they lack the newest data of the ingester %s.".formatted(lost.url()));
            }
            browser.expect(".line .text", "n=2", "n=1");
        }
    }

    private long files(String stream) throws Exception {
        return (long) cluster.coordinator
                .column("SELECT count(*) FROM \"%s$files\"".formatted(stream))
                .getFirst();
    }

    private static void post(ServerProcess node, Tenants.Login login, String path, String json) throws Exception {
        ServerProcess.succeed(node.send(login.sign(node.anonymousRequest("/api/default/" + path))
                .POST(HttpRequest.BodyPublishers.ofString(json))));
    }
}
