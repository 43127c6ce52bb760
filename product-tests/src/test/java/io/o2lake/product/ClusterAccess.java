package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.testing.Concurrently;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Set;

/** Certificates, tokens and passwords, on all of a cluster's ports. */
record ClusterAccess(Cluster cluster) {
    void swapCertificates() throws Exception {
        ServerProcess secure = cluster.ingesters.getLast();
        Path sql = cluster.coordinator.dataFolder().resolve("tls");
        Path http = secure.dataFolder().resolve("tls");
        String certificate = Files.readString(sql.resolve("certificate.pem"));
        String key = Files.readString(sql.resolve("key.pem"));
        cluster.coordinator.renewCertificate(
                Files.readString(http.resolve("certificate.pem")), Files.readString(http.resolve("key.pem")));
        secure.renewCertificate(certificate, key);
        Await.until(
                "both ports serve them",
                () -> catchThrowable(() -> {
                            secure.metrics();
                            cluster.coordinator.query("SELECT 1");
                        })
                        == null);
        secure.run("ready").succeeded();
        secure.ingest("renewed", "{\"n\":1}");
        assertThat(cluster.coordinator.column("SELECT n FROM renewed")).containsExactly(1L);
        secure.flush();
    }

    void askForFreshRowsWithoutAToken() throws Exception {
        String path = "/node/fresh/some-wal/1/0/0";
        assertThat(ingester().send(ingester().anonymousRequest(path)).statusCode())
                .isEqualTo(403);
        assertThat(ingester()
                        .send(ingester().anonymousRequest(path).header("Authorization", "Bearer 1.wrong"))
                        .statusCode())
                .isEqualTo(403);
        assertThat(ingester().send(ingester().request(path)).statusCode())
                .as("with root's password")
                .isEqualTo(403);
    }

    void sendABareUserName() throws Exception {
        List<Object> internal = cluster.coordinator.column("SELECT http_uri FROM system.runtime.nodes");
        assertThat(internal)
                .hasSize(2)
                .contains("http://127.0.0.1:" + cluster.worker.ports().sql());
        for (Object uri : internal) {
            BareUserName.assertRefused(cluster.coordinator, URI.create((String) uri));
        }
        try (Connection connection = cluster.coordinator.connect(cluster.coordinator.user(), null)) {
            assertThatThrownBy(() -> ServerProcess.query(connection, "SELECT 1"))
                    .hasMessageContaining("Authentication failed");
        }
    }

    void useAndRevokeAToken() throws Exception {
        Tenants.Login robot = addServiceAccount("robot");
        assertThat(signInStatuses(robot, cluster.processes())).containsOnly(200);
        ingester().ingest("robots", "{\"n\":1}");
        try (Connection connection = cluster.coordinator.connect(robot.user(), robot.secret())) {
            assertThat(ServerProcess.query(connection, "SELECT n FROM robots")).containsExactly(List.of(1L));
            String plan = ServerProcess.query(connection, "EXPLAIN ANALYZE VERBOSE SELECT * FROM robots")
                    .toString();
            assertThat(plan).contains("robots").doesNotContain(cluster.secrets());

            ServerProcess.succeed(ingester().call("DELETE", "/api/default/service_accounts/robot", ""));
            long revoked = System.nanoTime();
            Await.until(
                    "no node takes it",
                    () -> Set.copyOf(signInStatuses(robot, cluster.processes())).equals(Set.of(401)));
            System.out.printf(
                    "Every node refused a revoked token after %s ms%n", (System.nanoTime() - revoked) / 1_000_000);
            assertThatThrownBy(() -> ServerProcess.query(connection, "SELECT 1"))
                    .hasMessageContaining("Authentication failed");
        }
    }

    void loadAndReadOverTls() throws Exception {
        ServerProcess secure = cluster.ingesters.getLast();
        assertThat(secure.run("{\"n\":7}".getBytes(UTF_8), "load", "--stream=encrypted")
                        .succeeded())
                .contains("Stored 1 records");
        assertThat(cluster.coordinator.column("SELECT n FROM encrypted")).containsExactly(7L);
        assertThat(cluster.coordinator.column("SELECT count(*) FROM \"encrypted$files\""))
                .containsExactly(0L);
        HttpRequest.Builder export = secure.request("/")
                .uri(URI.create("https://127.0.0.1:%s/opentelemetry.proto.collector.logs.v1.LogsService/Export"
                        .formatted(secure.ports().grpc())))
                .headers("organization", "default", "stream-name", "encrypted");
        secure.send(OneRecord.GRPC.attach(export, "POST", "encrypted", "by gRPC"));
        assertThat(cluster.coordinator.column("SELECT body FROM encrypted WHERE n IS NULL"))
                .containsExactly("by gRPC");
        for (int port : List.of(secure.ports().http(), secure.ports().grpc())) {
            String address = "://127.0.0.1:" + port + "/healthz";
            ServerProcess.succeed(secure.send(HttpRequest.newBuilder(URI.create("https" + address))));
            assertThatThrownBy(() -> secure.send(HttpRequest.newBuilder(URI.create("http" + address))))
                    .isInstanceOf(IOException.class);
        }
    }

    Tenants.Login addServiceAccount(String name) throws Exception {
        HttpResponse<String> reply =
                ingester().call("POST", "/api/default/service_accounts", "{\"email\":\"" + name + "\"}");
        return new Tenants.Login(
                name, new ObjectMapper().readTree(reply.body()).get("token").asText());
    }

    static List<Integer> signInStatuses(Tenants.Login login, List<ServerProcess> nodes) throws Exception {
        return Concurrently.run(
                nodes.size(),
                index -> nodes.get(index)
                        .send(login.sign(nodes.get(index).anonymousRequest("/api/organizations")))
                        .statusCode());
    }

    private ServerProcess ingester() {
        return cluster.ingesters.getFirst();
    }
}
