package io.o2lake.scheduler.deliver;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Sends requests to the addresses that may be reached, whatever name or redirect led to them. Safe for many threads. */
final class Http {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_REDIRECTS = 3;

    private final ConnectionPool connections = new ConnectionPool();
    private final Supplier<OkHttpClient> client;

    Http(Predicate<InetAddress> mayBeReached) {
        this.client = Suppliers.memoize(() -> new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .socketFactory(new GuardedSockets(mayBeReached))
                .connectionPool(connections)
                .followRedirects(false)
                .callTimeout(TIMEOUT)
                .build());
    }

    void send(Request first) throws DeliveryFailure {
        Request request = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            try (Response response = client.get().newCall(request).execute()) {
                int status = response.code();
                // 303 is an answer to a request that was taken.
                if (response.isSuccessful() || status == 303) {
                    return;
                }
                HttpUrl next = status == 307 || status == 308
                        ? request.url().resolve(Strings.nullToEmpty(response.header("Location")))
                        : null;
                if (next == null) {
                    throw refusal(status);
                }
                request = redirected(request, next);
            } catch (IOException e) {
                throw unreachable(e);
            }
        }
        throw new DeliveryFailure(
                DeliveryFailure.Kind.REFUSED, "It redirects more than %s times".formatted(MAX_REDIRECTS));
    }

    /** Another server gets none of the destination's own headers, which may hold its secrets. */
    private static Request redirected(Request request, HttpUrl next) throws DeliveryFailure {
        if (request.url().isHttps() && !next.isHttps()) {
            throw new DeliveryFailure(DeliveryFailure.Kind.REFUSED, "It redirects from https to http");
        }
        Request.Builder builder = request.newBuilder().url(next);
        if (!next.host().equals(request.url().host())
                || next.port() != request.url().port()) {
            request.headers().names().stream()
                    .filter(name -> !name.equals(Requests.ID_HEADER))
                    .forEach(builder::removeHeader);
        }
        return builder.build();
    }

    private static DeliveryFailure refusal(int status) {
        return new DeliveryFailure(
                switch (status) {
                    case 400, 413, 415, 422 -> DeliveryFailure.Kind.FINAL;
                    case 429, 502, 503, 504 -> DeliveryFailure.Kind.UNREACHABLE;
                    default -> DeliveryFailure.Kind.REFUSED;
                },
                "It answers with the status " + status
                        + (status / 100 == 3 ? ", which would lose the body: give it the new URL" : ""));
    }

    private static DeliveryFailure unreachable(IOException failure) {
        boolean barred = Stream.concat(Throwables.getCausalChain(failure).stream(), Stream.of(failure.getSuppressed()))
                .anyMatch(cause -> cause instanceof BarredAddress);
        // A protocol error may quote what the other end said.
        return new DeliveryFailure(
                DeliveryFailure.Kind.UNREACHABLE,
                barred
                        ? "It leads to a link-local or metadata address, to which nothing is sent"
                        : "It cannot be reached: " + failure.getClass().getSimpleName());
    }

    void close() {
        connections.evictAll();
    }

    private static final class BarredAddress extends SocketException {
        private static final long serialVersionUID = 1;
    }

    /** It checks the very address that is connected to, so a name cannot give one for the check and another for the request. */
    private static final class GuardedSockets extends SocketFactory {
        private final Predicate<InetAddress> mayBeReached;

        GuardedSockets(Predicate<InetAddress> mayBeReached) {
            this.mayBeReached = mayBeReached;
        }

        @Override
        public Socket createSocket() {
            return new Socket(Proxy.NO_PROXY) {
                @Override
                public void connect(SocketAddress endpoint, int timeout) throws IOException {
                    InetAddress address = ((InetSocketAddress) endpoint).getAddress();
                    if (address == null || !mayBeReached.test(address)) {
                        throw new BarredAddress();
                    }
                    super.connect(endpoint, timeout);
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw onlyUnconnected();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw onlyUnconnected();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw onlyUnconnected();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw onlyUnconnected();
        }

        private static UnsupportedOperationException onlyUnconnected() {
            return new UnsupportedOperationException("OkHttp connects its sockets itself");
        }
    }
}
