package io.o2lake.gateway.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.o2lake.format.column.OwnColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Hits as JSON text, which takes a fraction of the memory of their trees. For one thread at a time. */
final class Hits {
    private static final JsonMapper JSON = new JsonMapper();

    /** @param sequence its {@code _seq}, if the query selects that */
    record Hit(long sequence, byte[] json) {}

    private final int enoughBytes;
    private final Consumer<Hits> whenFull;
    private final List<Hit> held = new ArrayList<>();
    private long bytes;
    private long counted;
    private long taken;

    /** {@code whenFull} takes them, or throws. */
    Hits(int enoughBytes, Consumer<Hits> whenFull) {
        this.enoughBytes = enoughBytes;
        this.whenFull = whenFull;
    }

    void add(ObjectNode hit) {
        counted = hit.path("zo_sql_num").asLong();
        try {
            add(new Hit(hit.path(OwnColumns.SEQUENCE).asLong(), JSON.writeValueAsBytes(hit)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Hit hit) {
        if (bytes > enoughBytes) {
            whenFull.accept(this);
        }
        held.add(hit);
        bytes += hit.json().length + 1;
    }

    void addAll(Hits more) {
        more.held.forEach(this::add);
    }

    /** Those that it holds, for a route to rearrange or thin out. */
    List<Hit> held() {
        return held;
    }

    /** Forgets them, and says whether that is all, as none have been passed on. */
    boolean startOver() {
        held.clear();
        bytes = 0;
        return taken == 0;
    }

    /** Of those that it holds, or what a count has counted. */
    long total(SearchRequest request) {
        return request.countOnly() ? counted : held.size();
    }

    /** How many have been passed on. */
    long taken() {
        return taken;
    }

    /** An array of those that it holds, which it then forgets. */
    RawValue take() {
        RawValue array = new RawValue(
                held.stream().map(hit -> new String(hit.json(), UTF_8)).collect(joining(",", "[", "]")));
        taken += held.size();
        startOver();
        return array;
    }
}
