package io.o2lake.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.o2lake.bench.data.Dataset;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TestLoader {
    private static final int RECORDS = 1_000;

    private final List<String> accepted = new CopyOnWriteArrayList<>();

    @Test
    void overloadIsRetriedAndEveryRecordArrivesOnce() throws Exception {
        long ndjsonBytes = loadAfterRefusals(429, 503);
        assertThat(accepted).hasSize(RECORDS).doesNotHaveDuplicates();
        assertThat(ndjsonBytes)
                .isEqualTo(accepted.stream()
                        .mapToLong(line -> line.getBytes(UTF_8).length + 1)
                        .sum());
    }

    @Test
    void anyOtherRefusalFailsTheLoad() {
        assertThatThrownBy(() -> loadAfterRefusals(400)).hasMessageContaining("gave 400");
    }

    private long loadAfterRefusals(int... refusals) throws IOException, InterruptedException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            int request = requests.getAndIncrement();
            int status = request < refusals.length ? refusals[request] : 200;
            if (status == 200) {
                accepted.addAll(
                        body.lines().filter(line -> !line.equals("action")).toList());
            }
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        try (Http http =
                new Http(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), Map.of())) {
            return new Loader(new Dataset(1, RECORDS, Instant.now(), null), 100_000, 3)
                    .load("action\n", body -> http.call("POST", "/", Http.NDJSON_TYPE, body.bytes()));
        } finally {
            server.stop(0);
        }
    }
}
