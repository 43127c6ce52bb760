package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A service's metrics, which move on with each scrape: a counter that is reset, a series that ends, NaN, a classic
 * histogram with an exemplar and, at {@code /native}, a native histogram.
 *
 * <p>Counters stay far above zero, since Prometheus 2 and 3 extend a rate towards zero differently.
 */
final class ScrapeTarget implements AutoCloseable {
    static final int SCRAPE_OF_RESET = 12;

    private interface Message {
        void write(CodedOutputStream out) throws IOException;
    }

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final AtomicInteger textScrapes = new AtomicInteger();
    private final AtomicInteger nativeScrapes = new AtomicInteger();

    ScrapeTarget() throws IOException {
        server.createContext(
                "/metrics",
                exchange -> reply(
                        exchange,
                        "application/openmetrics-text; version=1.0.0",
                        text(textScrapes.getAndIncrement()).getBytes(UTF_8)));
        server.createContext(
                "/native",
                exchange -> reply(
                        exchange,
                        "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited",
                        nativeHistogram(nativeScrapes.getAndIncrement())));
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static void reply(HttpExchange exchange, String type, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", type);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static String text(int scrape) {
        StringBuilder text = new StringBuilder("# HELP shop_requests Requests served.\n# TYPE shop_requests counter\n");
        int series = 0;
        for (String path : List.of("/cart", "/pay", "/süß")) {
            for (String code : List.of("200", "500")) {
                series++;
                long base = series == 1 && scrape >= SCRAPE_OF_RESET ? 900_000 : 1_000_000;
                text.append("shop_requests_total{path=\"%s\",code=\"%s\"} %s\n"
                        .formatted(path, code, base + (long) series * scrape * (scrape + 50)));
            }
        }
        text.append("# TYPE shop_Queue_length gauge\n");
        text.append("shop_Queue_length{Queue=\"mail\"} %s\n"
                .formatted(scrape == SCRAPE_OF_RESET ? Double.NaN : 10 * Math.sin(scrape)));
        text.append("shop_Queue_length{Queue=\"print\"} %s\n".formatted(scrape % 5 == 0 ? "+Inf" : scrape * 1e-9));
        if (scrape < SCRAPE_OF_RESET) {
            text.append("shop_Queue_length{Queue=\"fax\"} %s\n".formatted(scrape));
        }
        text.append("# TYPE shop_build info\nshop_build_info{version=\"1.2\"} 1\n# TYPE shop_wait_seconds histogram\n");
        long count = 100_000;
        for (String bound : List.of("0.1", "0.5", "2.5", "+Inf")) {
            count += (long) scrape * (scrape + bound.hashCode() % 40);
            text.append("shop_wait_seconds_bucket{le=\"%s\"} %s".formatted(bound, count));
            text.append(bound.equals("0.5") && scrape >= SCRAPE_OF_RESET ? " # {trace_id=\"4bf92f35\"} 0.25\n" : "\n");
        }
        return text.append(
                        "shop_wait_seconds_count %s\nshop_wait_seconds_sum %s\n# EOF\n".formatted(count, count * 0.3))
                .toString();
    }

    /** A {@code MetricFamily}, after its length. */
    private static byte[] nativeHistogram(int scrape) throws IOException {
        long first = 100_000 + 3L * scrape;
        byte[] histogram = encode(out -> {
            out.writeUInt64(1, 3 * first + 2L * scrape * scrape + scrape);
            out.writeDouble(2, 5.5 * first);
            out.writeSInt32(5, 2);
            out.writeDouble(6, 0.001);
            out.writeUInt64(7, scrape);
            out.writeByteArray(12, encode(span -> {
                span.writeSInt32(1, -1);
                span.writeUInt32(2, 3);
            }));
            for (long change : new long[] {first, (long) scrape * scrape, 0}) {
                out.writeSInt64(13, change);
            }
        });
        byte[] family = encode(out -> {
            out.writeString(1, "shop_basket_euros");
            out.writeEnum(3, 4);
            out.writeByteArray(4, encode(metric -> metric.writeByteArray(7, histogram)));
        });
        return encode(out -> out.writeByteArrayNoTag(family));
    }

    private static byte[] encode(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        message.write(out);
        out.flush();
        return bytes.toByteArray();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
