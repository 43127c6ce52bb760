package io.o2lake.format.record;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/** Reads the envelopes of Amazon Data Firehose and Google Pub/Sub, which carry payloads in base64, at times gzipped. */
public final class CloudRecords {
    private static final int REQUEST_ID = 1;
    private static final int CONTENT = 2;
    private static final int DATA = 1;
    private static final MessageShape FIREHOSE =
            MessageShape.of(MessageShape.single(REQUEST_ID, "requestId"), MessageShape.repeated(CONTENT, "records"));
    private static final MessageShape PUB_SUB = MessageShape.of(MessageShape.single(CONTENT, "message"));
    private static final MessageShape PAYLOAD = MessageShape.of(MessageShape.single(DATA, "data"));
    private static final int MAX_REQUEST_ID_BYTES = 256;

    /** Decompresses within the request's limits. */
    public interface Gunzip {
        /** The result starts its array, and is valid until the next call. */
        Slice apply(Slice compressed) throws IOException;
    }

    private final MessageReader in;
    private final String stream;
    private final Gunzip gunzip;
    private final Destinations destinations;
    private final JsonRows rows = new JsonRows();
    private final CloudWatch cloudWatch;
    private boolean hasContent;

    private CloudRecords(Slice body, String stream, Gunzip gunzip, Destinations destinations) {
        this.in = MessageReader.ofJson(body);
        this.stream = stream;
        this.gunzip = gunzip;
        this.destinations = destinations;
        this.cloudWatch = new CloudWatch(stream, destinations, rows);
    }

    /** {@code onRequestId} hears the envelope's id, which the reply must repeat, before any record is read. */
    public static void readFirehose(
            Slice body, String stream, Gunzip gunzip, Destinations destinations, Consumer<String> onRequestId) {
        CloudRecords reader = new CloudRecords(body, stream, gunzip, destinations);
        reader.in.readBody("Firehose request", () -> {
            reader.in.readHeadFirst(
                    FIREHOSE,
                    REQUEST_ID,
                    () -> onRequestId.accept(reader.readRequestId()),
                    CONTENT,
                    () -> reader.takeContent(true));
            reader.checkHasContent("it has ended, and had no 'records'");
        });
    }

    public static void readPubSub(Slice body, String stream, Gunzip gunzip, Destinations destinations) {
        CloudRecords reader = new CloudRecords(body, stream, gunzip, destinations);
        reader.in.readBody("Pub/Sub push request", () -> {
            reader.in.readEach(PUB_SUB, CONTENT, () -> reader.takeContent(false));
            reader.checkHasContent("it has ended, and had no 'message'");
        });
    }

    private void checkHasContent(String otherwise) throws BadRecordException {
        if (!hasContent) {
            throw new BadRecordException(otherwise);
        }
        hasContent = false;
    }

    private String readRequestId() throws BadRecordException {
        Slice id = in.text();
        if (id.length() > MAX_REQUEST_ID_BYTES) {
            throw new BadRecordException("its requestId is longer than the limit of 256 bytes");
        }
        String text = id.toStringUtf8();
        cloudWatch.setRequestId(text);
        return text;
    }

    private void takeContent(boolean fromAws) throws BadRecordException {
        hasContent = true;
        // Nothing is stored until the envelope around a payload has proved sound.
        List<Slice> data = new ArrayList<>();
        BadRecordException refusal = in.attempt(() -> in.readEach(PAYLOAD, DATA, () -> {
            if (!data.isEmpty()) {
                throw new BadRecordException("it has 'data' twice");
            }
            data.add(in.base64());
        }));
        try {
            if (refusal != null || data.isEmpty()) {
                throw requireNonNullElseGet(refusal, () -> new BadRecordException("it has no 'data'"));
            }
            Slice payload = unpack(data.getFirst());
            if (fromAws && CloudWatchOtlp.recognizes(payload)) {
                new CloudWatchOtlp(payload, stream, destinations).read();
            } else {
                new Payload(payload, fromAws).readAll();
            }
        } catch (BadRecordException e) {
            destinations.refuse(stream, Destinations.NO_LINE, e, 0);
        }
    }

    private Slice unpack(Slice base64) throws BadRecordException {
        // Both services have lower limits, and this copy is outside the memory budget.
        JsonFlattener.checkSize(base64.length());
        try {
            Slice payload = Slices.wrappedHeapBuffer(Base64.getDecoder().decode(base64.toByteBuffer()));
            boolean gzipped = payload.length() >= 2 && payload.getUnsignedShort(0) == GZIPInputStream.GZIP_MAGIC;
            return gzipped ? gunzip.apply(payload) : payload;
        } catch (IllegalArgumentException _) {
            throw new BadRecordException("its data is not valid base64");
        } catch (IOException e) {
            throw new BadRecordException(
                    "its data is not valid gzip: " + requireNonNullElse(e.getMessage(), "it is cut off"));
        }
    }

    private final class Payload extends JsonSequence {
        private final boolean fromAws;

        Payload(Slice payload, boolean fromAws) {
            super(payload, CloudRecords.this.stream, CloudRecords.this.destinations);
            this.fromAws = fromAws;
        }

        @Override
        void readObject(Slice rest) throws BadRecordException {
            int start = framing.position();
            if (fromAws && cloudWatch.read(rest, framing::moveTo)) {
                return;
            }
            BatchBuilder builder = destinations.builder(stream);
            Fields fields = rows.read(rest, builder);
            framing.moveTo(start + rows.length());
            destinations.add(builder, fields, rows.length());
        }
    }
}
