package io.o2lake.ingester;

import com.google.common.collect.Sets;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.StreamHead;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.BadRecordException;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.record.KeyTree;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.http.MemoryBudget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One request's rows for one stream, until they are committed. For one thread at a time. */
final class StreamRows {
    private final StreamName name;
    private final Schemas schemas;
    private final StreamHead head;
    private final List<EncodedBatch> batches = new ArrayList<>();
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private Optional<StreamSchema> stream;
    private @Nullable String refusal;
    private @Nullable KeyTree keys;

    StreamRows(StreamName name, Schemas schemas, long receivedNanos) {
        this.name = name;
        this.schemas = schemas;
        this.head = schemas.head(name, receivedNanos);
        this.stream = schemas.find(name, head);
    }

    void checkWritable() throws BadRecordException {
        if (refusal != null) {
            throw new BadRecordException(refusal);
        }
    }

    BatchBuilder newBuilder(Instant arrival, KeyTrees trees, MemoryBudget.Account account) {
        keys = keys == null ? trees.take(name) : keys;
        Set<String> existing =
                stream.map(StreamSchema::columns).orElse(Map.of()).keySet();
        if (!columns.isEmpty()) {
            existing = new HashSet<>(Sets.union(existing, columns.keySet()));
            existing.remove(OwnColumns.TIMESTAMP);
        }
        return new BatchBuilder(
                existing, settings(), head.defaultRetentionDays(), arrival, keys, batch -> add(batch, account));
    }

    /** For when its builders have finished. */
    void giveBackKeys(KeyTrees trees) {
        if (keys != null) {
            trees.giveBack(name, keys);
            keys = null;
        }
    }

    void add(EncodedBatch batch, MemoryBudget.Account account) {
        account.reserve(batch.arrow().length);
        batches.add(batch);
        batch.columns().forEach((column, type) -> columns.merge(column, type, ColumnType::widen));
    }

    int defaultRetentionDays() {
        return head.defaultRetentionDays();
    }

    private StreamSettings settings() {
        return stream.map(StreamSchema::settings).orElse(StreamSettings.DEFAULT);
    }

    /**
     * Puts the stream and its new columns in the catalog. If that fails, the records must be read again: the stream
     * cannot be created, its settings changed, or another request took the last free columns.
     */
    boolean prepareCatalog() {
        StreamSettings readWith = settings();
        try {
            StreamSchema schema = schemas.holding(stream.orElseGet(() -> schemas.create(name, columns)), columns);
            stream = Optional.of(schema);
            return schema.holds(columns) && schema.settings().equals(readWith);
        } catch (LimitExceededException e) {
            refusal = e.getMessage();
            return false;
        }
    }

    void clear() {
        batches.clear();
        columns.clear();
    }

    long rowCount() {
        return batches.stream().mapToLong(EncodedBatch::rowCount).sum();
    }

    long heldBytes() {
        return batches.stream().mapToLong(batch -> batch.arrow().length).sum();
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    Committer.Part part() {
        return new Committer.Part(stream.orElseThrow(), batches);
    }

    /** Whether the catalog showed a moment ago that this WAL may hold rows of the stream. */
    boolean isRegistered() {
        return head.registered() && head.streamId() == stream.orElseThrow().id();
    }
}
