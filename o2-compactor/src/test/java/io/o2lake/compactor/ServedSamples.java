package io.o2lake.compactor;

import com.google.common.io.Closer;
import com.linecorp.armeria.client.BlockingWebClient;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.auth.AuthToken;
import io.o2lake.catalog.Authenticator;
import io.o2lake.catalog.Watermark;
import io.o2lake.catalog.access.Directory;
import io.o2lake.http.HttpServer;
import io.o2lake.ingester.Ingester;
import io.o2lake.ingester.IngesterConfig;
import io.o2lake.ingester.protocol.IngestRoutes;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.metrics.MetricsSnapshot;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A lake of metrics that takes them over HTTP on loopback. */
abstract class ServedSamples extends SampleLake {
    static final String WRITE = "/api/default/prometheus/api/v1/write";
    static final String PROTOBUF = "application/x-protobuf";

    private final Closer closer = Closer.create();
    private BlockingWebClient client;

    @BeforeEach
    void listen() {
        HttpServer server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator(new Directory("root", catalog.accounts()), List.of("password")),
                () -> true,
                routes -> IngestRoutes.register(routes, lake.ingester()));
        closer.register(server::close);
        client = WebClient.builder("h2c://127.0.0.1:" + server.port())
                .auth(AuthToken.ofBasic("root", "password"))
                .responseTimeoutMillis(60_000)
                .build()
                .blocking();
    }

    @AfterEach
    void stop() throws IOException {
        closer.close();
    }

    AggregatedHttpResponse post(String path, String type, byte[] body) {
        return client.execute(
                RequestHeaders.of(HttpMethod.POST, path, "content-type", type, "organization", "default"), body);
    }

    Ingester anotherIngester(IngesterConfig settings) throws IOException {
        Ingester other = new Ingester(
                lake.lake(), settings, Files.createTempDirectory(folder, "other"), "other", Clock.systemUTC());
        closer.register(other::abandon);
        return other;
    }

    LakeSeries source(Ingester... others) {
        return source(MetricsSnapshot.take(catalog, "default"), new FreshRows() {
            @Override
            public Reply read(Watermark after, int schemaVersion) throws IOException {
                return holder(after).read(after, schemaVersion);
            }

            @Override
            public void publish(Watermark of) throws IOException {
                holder(of).publish(of);
            }

            private Ingester holder(Watermark watermark) {
                return Stream.of(others)
                        .filter(other -> other.walId().equals(watermark.walId()))
                        .findAny()
                        .orElse(lake.ingester());
            }
        });
    }
}
