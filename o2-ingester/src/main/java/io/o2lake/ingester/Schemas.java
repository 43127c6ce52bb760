package io.o2lake.ingester;

import io.o2lake.catalog.StreamHead;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.format.column.ColumnType;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the catalog says of the streams that are written to, asked for as seldom as is safe. Safe for many threads. */
final class Schemas {
    private record Reading(StreamHead head, long startedNanos) {}

    private final Streams streams;
    private final String walId;
    private final Map<StreamName, Reading> heads = new ConcurrentHashMap<>();
    private final Map<StreamName, StreamSchema> schemas = new ConcurrentHashMap<>();

    Schemas(Streams streams, String walId) {
        this.streams = streams;
        this.walId = walId;
    }

    /** The head as of some moment after a request was received. Requests that waited together share one reading. */
    StreamHead head(StreamName name, long receivedNanos) {
        Reading last = heads.get(name);
        if (last != null && last.startedNanos() - receivedNanos > 0) {
            return last.head();
        }
        long startedNanos = System.nanoTime();
        StreamHead head = streams.head(name, walId);
        if (head.streamId() != 0) {
            heads.put(name, new Reading(head, startedNanos));
        }
        return head;
    }

    Optional<StreamSchema> find(StreamName name, StreamHead head) {
        return Optional.ofNullable(schemas.get(name))
                .filter(known -> known.id() == head.streamId() && known.version() >= head.version())
                .or(() -> streams.find(name).map(this::remember));
    }

    /** With its first columns, which saves a commit. */
    StreamSchema create(StreamName name, Map<String, ColumnType> columns) {
        StreamSchema empty = Streams.newStream(name);
        return remember(streams.findOrCreate(empty.holds(columns) ? empty : empty.admitting(columns)));
    }

    /** The stream with these columns, unless its settings or the limit on columns forbid one by now. */
    StreamSchema holding(StreamSchema stream, Map<String, ColumnType> columns) {
        return stream.holds(columns)
                ? stream
                : remember(streams.update(stream.id(), current -> current.admitting(columns)));
    }

    private StreamSchema remember(StreamSchema schema) {
        schemas.merge(
                schema.name(),
                schema,
                (cached, offered) ->
                        cached.id() == offered.id() && cached.version() >= offered.version() ? cached : offered);
        return schema;
    }
}
