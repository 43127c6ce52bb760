package io.o2lake.gateway.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hits as JSON text, which takes a fraction of the memory of their trees. For one thread at a time. */
final class Hits implements Search.Sink {
    private static final JsonMapper JSON = new JsonMapper();

    private final int enoughBytes;
    private final Consumer<Hits> whenFull;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private @Nullable ObjectNode first;
    private int count;
    private long taken;

    /** {@code whenFull} takes them, or throws. */
    Hits(int enoughBytes, Consumer<Hits> whenFull) {
        this.enoughBytes = enoughBytes;
        this.whenFull = whenFull;
    }

    @Override
    public void add(ObjectNode hit) {
        if (text.size() > enoughBytes) {
            whenFull.accept(this);
        }
        if (count++ == 0) {
            first = hit;
        } else {
            text.write(',');
        }
        try {
            JSON.writeValue(text, hit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean startOver() {
        text.reset();
        count = 0;
        return taken == 0;
    }

    /** Of those that it holds, or what a count has counted. */
    long total(SearchRequest request) {
        return request.countOnly() && first != null ? first.path("zo_sql_num").asLong() : count;
    }

    /** How many have been passed on. */
    long taken() {
        return taken;
    }

    /** An array of those that it holds, which it then forgets. */
    RawValue take() {
        RawValue array = new RawValue("[" + text.toString(UTF_8) + "]");
        taken += count;
        startOver();
        return array;
    }
}
