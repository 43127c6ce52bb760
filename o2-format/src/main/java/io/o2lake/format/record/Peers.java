package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from a span's attributes, by OpenTelemetry's conventions old and new, what is at the other end of its call. */
@SuppressWarnings("EnumOrdinal")
final class Peers {
    private static final Slice DATABASE = utf8Slice("database");
    private static final Slice QUEUE = utf8Slice("queue");
    private static final Slice RPC = utf8Slice("rpc");
    private static final Slice EXTERNAL = utf8Slice("external");
    private static final Slice HTTP = utf8Slice("http");
    private static final Set<Slice> TAKING_OPERATIONS = Set.of(utf8Slice("receive"), utf8Slice("settle"));
    private static final Pattern URL_HOST = Pattern.compile("\\w{1,20}://(?:[^/?#@]*+@)?(\\[[^\\]]++\\]|[^/?#:]++)");

    /** Its name is never empty. */
    record Peer(Slice name, Slice type, Slice system) {}

    /** The keys of a clue are in the order of preference. */
    private enum Clue {
        SERVICE("service.peer.name", "peer.service"),
        DATABASE_SYSTEM("db.system.name", "db.system"),
        DATABASE_NAME("db.namespace", "db.name"),
        QUEUE_SYSTEM("messaging.system"),
        QUEUE_NAME("messaging.destination.template", "messaging.destination.name", "messaging.destination"),
        QUEUE_OPERATION("messaging.operation.type", "messaging.operation"),
        RPC_SYSTEM("rpc.system.name", "rpc.system"),
        RPC_SERVICE("rpc.service"),
        HTTP_METHOD("http.request.method", "http.method"),
        HOST("server.address", "net.peer.name", "http.host"),
        URL("url.full", "http.url");

        private final ImmutableList<String> keys;

        Clue(String... keys) {
            this.keys = ImmutableList.copyOf(keys);
        }
    }

    // For each clue, the entry that has it, or -1.
    private final int[] places;

    Peers(List<Optional<String>> keys) {
        Clue[] clues = Clue.values();
        places = new int[clues.length];
        Arrays.fill(places, -1);
        for (Clue clue : clues) {
            for (int key = 0; key < clue.keys.size() && places[clue.ordinal()] < 0; key++) {
                places[clue.ordinal()] = keys.indexOf(Optional.of(clue.keys.get(key)));
            }
        }
    }

    /** For attributes with the keys that this was made for. */
    @Nullable
    Peer of(long kind, Attributes span) {
        boolean calls = kind == Span.SpanKind.SPAN_KIND_CLIENT_VALUE || kind == Span.SpanKind.SPAN_KIND_PRODUCER_VALUE;
        if (text(Clue.QUEUE_SYSTEM, span).length() > 0) {
            // Polling and acknowledging carry no message to the queue.
            boolean carries = kind == Span.SpanKind.SPAN_KIND_CONSUMER_VALUE
                    || (calls && !TAKING_OPERATIONS.contains(text(Clue.QUEUE_OPERATION, span)));
            return carries
                    ? new Peer(
                            first(span, Clue.QUEUE_NAME, Clue.SERVICE, Clue.HOST, Clue.QUEUE_SYSTEM),
                            QUEUE,
                            text(Clue.QUEUE_SYSTEM, span))
                    : null;
        }
        return calls ? callee(span) : null;
    }

    private @Nullable Peer callee(Attributes span) {
        if (text(Clue.DATABASE_SYSTEM, span).length() > 0) {
            // Redis numbers its databases, and a number names nothing on a map.
            boolean numbered = JsonMessageReader.plainInteger(text(Clue.DATABASE_NAME, span)) >= 0;
            return new Peer(
                    first(
                            span,
                            Clue.SERVICE,
                            numbered ? Clue.HOST : Clue.DATABASE_NAME,
                            Clue.HOST,
                            Clue.DATABASE_SYSTEM),
                    DATABASE,
                    text(Clue.DATABASE_SYSTEM, span));
        }
        if (text(Clue.RPC_SYSTEM, span).length() > 0) {
            return new Peer(
                    first(span, Clue.SERVICE, Clue.RPC_SERVICE, Clue.HOST, Clue.RPC_SYSTEM),
                    RPC,
                    text(Clue.RPC_SYSTEM, span));
        }
        Slice name = first(span, Clue.SERVICE, Clue.HOST);
        if (name.length() == 0) {
            Matcher url = URL_HOST.matcher(text(Clue.URL, span).toStringUtf8());
            if (!url.lookingAt()) {
                return null;
            }
            name = utf8Slice(url.group(1));
        }
        return new Peer(
                name, EXTERNAL, first(span, Clue.HTTP_METHOD, Clue.URL).length() > 0 ? HTTP : Slices.EMPTY_SLICE);
    }

    private Slice first(Attributes span, Clue... clues) {
        for (Clue clue : clues) {
            Slice text = text(clue, span);
            if (text.length() > 0) {
                return text;
            }
        }
        return Slices.EMPTY_SLICE;
    }

    private Slice text(Clue clue, Attributes span) {
        int place = places[clue.ordinal()];
        return place < 0 ? Slices.EMPTY_SLICE : span.get(place).text;
    }
}
