package io.o2lake.ingester;

import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.catalog.StreamHead;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.record.Refusals;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.http.ApiException;
import io.o2lake.http.MemoryBudget;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The one path from records to acknowledged rows, which every protocol feeds. Safe for many threads. */
public final class Intake {
    // A request is one WAL frame, whose length has 31 bits.
    private static final long MAX_ENCODED_BYTES = 1 << 30;

    /** Reads a request's records into a builder, and finishes it. It may be asked to do so again. */
    public interface Records {
        Refusals readInto(BatchBuilder builder);
    }

    public record Result(long storedCount, Refusals refusals) {}

    private final Streams streams;
    private final Registrations registrations;
    private final Committer committer;
    private final Clock clock;

    private final Map<StreamName, StreamSchema> schemas = new ConcurrentHashMap<>();
    private final LongAdder acceptedRows = new LongAdder();
    private final LongAdder refusedRecords = new LongAdder();

    Intake(Streams streams, Registrations registrations, Committer committer, Clock clock) {
        this.streams = streams;
        this.registrations = registrations;
        this.committer = committer;
        this.clock = clock;
    }

    /** Parses and may wait for the catalog on the calling thread. The result completes once the rows are durable. */
    public CompletableFuture<Result> ingest(StreamName name, Records records, MemoryBudget.Account account) {
        Instant arrival = clock.instant();
        StreamHead head = streams.head(name, registrations.walId());
        Optional<StreamSchema> stream = Optional.ofNullable(schemas.get(name))
                .filter(known -> known.id() == head.streamId() && known.version() >= head.version())
                .or(() -> streams.find(name));
        while (true) {
            StreamSettings settings = stream.map(StreamSchema::settings).orElse(StreamSettings.DEFAULT);
            List<EncodedBatch> batches = new ArrayList<>();
            Map<String, ColumnType> columns = new LinkedHashMap<>();
            Refusals refusals = records.readInto(new BatchBuilder(
                    stream.map(StreamSchema::columns).orElse(Map.of()).keySet(),
                    settings,
                    head.defaultRetentionDays(),
                    arrival,
                    batch -> {
                        account.reserve(batch.arrow().length);
                        batches.add(batch);
                        batch.columns().forEach((column, type) -> columns.merge(column, type, ColumnType::widen));
                    }));
            if (batches.isEmpty()) {
                return CompletableFuture.completedFuture(counted(0, refusals));
            }
            if (heldBytes(batches) > MAX_ENCODED_BYTES) {
                throw new ApiException(
                        HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                        "The request's rows take more than the limit of 1 GiB as columns");
            }
            StreamSchema schema = holding(stream.orElseGet(() -> streams.findOrCreate(name)), columns);
            if (schema.holds(columns) && schema.settings().equals(settings)) {
                return commit(schema, head, batches, account).thenApply(count -> counted(count, refusals));
            }
            // The settings changed, or another request took the last free columns, so some of these fields belong in
            // _all.
            account.release(heldBytes(batches));
            stream = Optional.of(schema);
        }
    }

    private StreamSchema holding(StreamSchema stream, Map<String, ColumnType> columns) {
        StreamSchema schema =
                stream.holds(columns) ? stream : streams.update(stream.id(), current -> current.admitting(columns));
        schemas.merge(
                schema.name(),
                schema,
                (cached, offered) ->
                        cached.id() == offered.id() && cached.version() >= offered.version() ? cached : offered);
        return schema;
    }

    private CompletableFuture<Long> commit(
            StreamSchema stream, StreamHead head, List<EncodedBatch> batches, MemoryBudget.Account account) {
        registrations.enter(stream.id(), head.registered() && head.streamId() == stream.id());
        return committer
                .commit(stream, batches)
                .whenComplete((_, _) -> registrations.leave(stream.id()))
                .thenApply(_ -> {
                    account.handOver(heldBytes(batches));
                    return batches.stream().mapToLong(EncodedBatch::rowCount).sum();
                });
    }

    private Result counted(long storedCount, Refusals refusals) {
        acceptedRows.add(storedCount);
        refusedRecords.add(refusals.count());
        return new Result(storedCount, refusals);
    }

    long acceptedRows() {
        return acceptedRows.sum();
    }

    long refusedRecords() {
        return refusedRecords.sum();
    }

    static long heldBytes(List<EncodedBatch> batches) {
        return batches.stream().mapToLong(batch -> batch.arrow().length).sum();
    }
}
