package io.o2lake.ingester;

import static java.util.Objects.requireNonNull;

import com.linecorp.armeria.common.HttpStatus;
import io.airlift.slice.Slice;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamName;
import io.o2lake.format.record.BadBodyException;
import io.o2lake.format.record.BadRecordException;
import io.o2lake.format.record.BatchBuilder;
import io.o2lake.format.record.Destinations;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.record.Refusals;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleSink;
import io.o2lake.http.ApiException;
import io.o2lake.http.MemoryBudget;
import io.o2lake.ingester.samples.KnownMetrics;
import io.o2lake.ingester.samples.RequestSamples;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one path from records to acknowledged rows, which every protocol feeds. Each request gets one. */
public final class Intake {
    // A request is one WAL frame, whose length has 31 bits.
    private static final long MAX_ENCODED_BYTES = 1 << 30;

    /** Reads a request's records. It may be asked to do so again. */
    public interface Records {
        void readInto(Destinations destinations);
    }

    /** @param refusedStreams for each described refusal, its stream as the sender called it */
    public record Result(long storedCount, Refusals refusals, List<String> refusedStreams) {}

    /** What the requests of an ingester share. */
    record Shared(
            Schemas schemas,
            KeyTrees keys,
            Registrations registrations,
            Committer committer,
            Function<String, KnownMetrics> metrics,
            Clock clock) {}

    private final Shared shared;
    private final Consumer<Result> onResult;
    private final long receivedNanos = System.nanoTime();
    private final Map<String, StreamRows> streams = new LinkedHashMap<>();

    private @Nullable RequestSamples samples;

    Intake(Shared shared, Consumer<Result> onResult) {
        this.shared = shared;
        this.onResult = onResult;
    }

    /** For a body of plain JSON records. */
    public CompletableFuture<Result> ingestJson(StreamName name, Slice body, MemoryBudget.Account account) {
        return ingest(_ -> name, destinations -> destinations.readJson(body, name.name()), account);
    }

    /**
     * Parses and may wait for the catalog on the calling thread. The result completes once the rows of all streams are
     * durable, which they become together.
     *
     * @param names gives the stream that a sender means, or refuses that stream's records with an {@link ApiException}
     */
    public CompletableFuture<Result> ingest(
            Function<String, StreamName> names, Records records, MemoryBudget.Account account) {
        Destinations.Streams opener = opener(names, shared.clock().instant(), account);
        while (true) {
            Destinations destinations = read(records, opener);
            List<StreamRows> filled =
                    streams.values().stream().filter(rows -> !rows.isEmpty()).toList();
            long bytes = filled.stream().mapToLong(StreamRows::heldBytes).sum();
            if (bytes > MAX_ENCODED_BYTES) {
                throw new ApiException(
                        HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                        "The request's rows take more than the limit of 1 GiB as columns");
            }
            boolean prepared = true;
            for (StreamRows rows : filled) {
                prepared &= rows.prepareCatalog();
            }
            if (prepared) {
                long count = filled.stream().mapToLong(StreamRows::rowCount).sum();
                Result result = new Result(count, destinations.refusals(), destinations.refusedStreams());
                return commit(filled, bytes).thenApply(_ -> {
                    account.handOver(bytes);
                    onResult.accept(result);
                    return result;
                });
            }
            filled.forEach(StreamRows::clear);
            account.release(bytes);
        }
    }

    private Destinations.Streams opener(
            Function<String, StreamName> names, Instant arrival, MemoryBudget.Account account) {
        return new Destinations.Streams() {
            @Override
            public String resolve(String sent) throws BadRecordException {
                StreamName name = named(names, sent);
                streams.computeIfAbsent(name.name(), _ -> new StreamRows(name, shared.schemas(), receivedNanos))
                        .checkWritable();
                return name.name();
            }

            @Override
            public BatchBuilder open(String stream) {
                return requireNonNull(streams.get(stream)).newBuilder(arrival, shared.keys(), account);
            }

            @Override
            public SampleSink samples() {
                samples = new RequestSamples(new SampleTarget(names, account), arrival);
                return samples;
            }
        };
    }

    /** Whatever their metrics, samples go to one stream. */
    private final class SampleTarget implements RequestSamples.Target {
        private final Function<String, StreamName> names;
        private final MemoryBudget.Account account;
        private @Nullable KnownMetrics known;

        SampleTarget(Function<String, StreamName> names, MemoryBudget.Account account) {
            this.names = names;
            this.account = account;
        }

        @Override
        public void checkWritable(String table) throws BadRecordException {
            String org = named(names, table).org();
            if (known == null) {
                known = shared.metrics().apply(org);
                streams.computeIfAbsent(
                        MetricId.SAMPLES_STREAM,
                        _ -> new StreamRows(MetricTables.samples(org), shared.schemas(), receivedNanos));
            }
            rows().checkWritable();
        }

        private StreamRows rows() {
            return requireNonNull(streams.get(MetricId.SAMPLES_STREAM));
        }

        @Override
        public KnownMetrics known() {
            return requireNonNull(known);
        }

        @Override
        public int defaultRetentionDays() {
            return rows().defaultRetentionDays();
        }

        @Override
        public void add(EncodedBatch batch) {
            rows().add(batch, account);
        }
    }

    private static StreamName named(Function<String, StreamName> names, String sent) throws BadRecordException {
        try {
            return names.apply(sent);
        } catch (ApiException e) {
            throw new BadRecordException(e.getMessage());
        }
    }

    private Destinations read(Records records, Destinations.Streams opener) {
        Destinations destinations = new Destinations(opener);
        try {
            records.readInto(destinations);
        } catch (BadBodyException e) {
            throw new ApiException(
                    e.isTooLarge() ? HttpStatus.REQUEST_ENTITY_TOO_LARGE : HttpStatus.BAD_REQUEST,
                    requireNonNull(e.getMessage()));
        }
        destinations.finish();
        streams.values().forEach(rows -> rows.giveBackKeys(shared.keys()));
        if (samples != null) {
            samples.finish();
        }
        return destinations;
    }

    private CompletableFuture<@Nullable Void> commit(List<StreamRows> filled, long bytes) {
        if (filled.isEmpty()) {
            return CompletableFuture.<@Nullable Void>completedFuture(null);
        }
        List<Committer.Part> entered = new ArrayList<>();
        Runnable leave = () -> entered.forEach(
                part -> shared.registrations().leave(part.stream().id()));
        try {
            for (StreamRows rows : filled) {
                Committer.Part part = rows.part();
                shared.registrations().enter(part.stream().id(), rows.isRegistered());
                entered.add(part);
            }
        } catch (RuntimeException e) {
            leave.run();
            throw e;
        }
        return shared.committer().commit(entered, bytes).whenComplete((_, _) -> leave.run());
    }
}
