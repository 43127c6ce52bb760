package io.o2lake.format.record;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.o2lake.format.samples.SampleSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one request's records go: each to the builder of its stream, or to the refusals. However many streams they are
 * spread over, only a bounded part of them is held outside finished batches. For one thread at a time.
 */
public final class Destinations {
    /** What a refusal has for its line where the protocol has none. */
    public static final int NO_LINE = 0;

    private static final int MAX_STREAM_NAMES = 1000;
    private static final int MAX_OPEN_BUILDERS = 64;
    private static final int MAX_OPEN_BYTES = 2 << 20;
    // Labels are sent once and stored with every record, so a small body could otherwise be any amount of work.
    private static final long MAX_RECORDS_BYTES = 512 << 20;

    /** The streams that the sender may write to. */
    public interface Streams {
        /** The name of the stream that a sender calls so. */
        String resolve(String sent) throws BadRecordException;

        /** A new builder. Any earlier one of the stream is finished. */
        BatchBuilder open(String stream);

        /** For the protocols that bring metrics. */
        default SampleSink samples() {
            throw new UnsupportedOperationException("only records are taken here");
        }
    }

    private record Resolved(String stream, @Nullable BadRecordException refusal) {}

    private final Streams streams;
    private final Map<String, Resolved> names = new HashMap<>();
    private final Map<String, BatchBuilder> open = new LinkedHashMap<>();
    private final List<String> refusedStreams = new ArrayList<>();
    private Refusals refusals = new Refusals();
    private int records;
    private long bytes;
    private long bytesWhenFinished;

    public Destinations(Streams streams) {
        this.streams = streams;
    }

    /** Reads a body of plain JSON records, which must be all that the request has. */
    public void readJson(Slice body, String stream) {
        checkState(records == 0 && body.byteArrayOffset() == 0, "not a whole body");
        try {
            refusals = JsonRecords.read(body.byteArray(), body.length(), builder(stream));
            refusals.described().forEach(_ -> refusedStreams.add(stream));
        } catch (BadRecordException e) {
            refuse(stream, 1, e, 0);
        }
    }

    /** The builder for the next record. It and its keys are valid until that record is added or refused. */
    BatchBuilder builder(String sent) throws BadRecordException {
        if (bytes - bytesWhenFinished >= MAX_OPEN_BYTES) {
            finish();
        }
        Resolved name = names.get(sent);
        if (name == null) {
            name = resolve(sent);
            names.put(sent, name);
        }
        if (name.refusal() != null) {
            throw name.refusal();
        }
        BatchBuilder builder = open.get(name.stream());
        if (builder == null) {
            if (open.size() == MAX_OPEN_BUILDERS) {
                finish();
            }
            builder = streams.open(name.stream());
            open.put(name.stream(), builder);
        }
        return builder;
    }

    private Resolved resolve(String sent) {
        if (names.size() == MAX_STREAM_NAMES) {
            throw BadBodyException.tooLarge("The request names more than the limit of 1,000 streams");
        }
        try {
            return new Resolved(streams.resolve(sent), null);
        } catch (BadRecordException e) {
            return new Resolved(sent, e);
        }
    }

    /** Counts work that was done for a record, whether or not it is stored in the end. */
    void count(long recordBytes) {
        bytes += recordBytes;
        if (bytes > MAX_RECORDS_BYTES) {
            throw BadBodyException.tooLarge(
                    "The records, each counted with the labels and attributes that it shares, take more than the limit of 512 MiB");
        }
    }

    void add(BatchBuilder builder, Fields fields, int recordBytes) throws BadRecordException {
        count(recordBytes);
        builder.add(fields, recordBytes);
        records++;
    }

    SampleSink samples() {
        return streams.samples();
    }

    void countSample() {
        records++;
    }

    void refuse(String stream, int line, BadRecordException reason, int sentBytes) {
        count(sentBytes);
        refusals.add(++records, line, requireNonNull(reason.getMessage()));
        if (refusedStreams.size() < refusals.described().size()) {
            refusedStreams.add(stream);
        }
    }

    /** Finishes every builder's batch. */
    public void finish() {
        open.values().forEach(BatchBuilder::finishBatch);
        open.clear();
        bytesWhenFinished = bytes;
    }

    public Refusals refusals() {
        return refusals;
    }

    /** For each described refusal, its stream as the sender called it. */
    public List<String> refusedStreams() {
        return refusedStreams;
    }
}
