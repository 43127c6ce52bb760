package io.o2lake.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A data set as NDJSON, cut into request bodies. Several threads may take bodies; each is handed out once. */
public final class NdjsonBodies {
    /** @param ndjsonBytes the size without the prefixes, which is the same for every store */
    public record Body(byte[] bytes, long firstIndex, int records, long ndjsonBytes) {}

    private static final JsonFactory JSON = new JsonFactory();
    private static final int FILE_WRITE_BYTES = 1 << 20;

    private final Dataset dataset;
    private final int bodyBytes;
    private final String recordPrefix;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private long nextIndex;

    /** @param recordPrefix what a protocol wants before each record */
    public NdjsonBodies(Dataset dataset, int bodyBytes, String recordPrefix) {
        this.dataset = dataset;
        this.bodyBytes = bodyBytes;
        this.recordPrefix = recordPrefix;
    }

    public static void writeAll(Dataset dataset, OutputStream out) throws IOException {
        NdjsonBodies bodies = new NdjsonBodies(dataset, FILE_WRITE_BYTES, "");
        for (Body body = bodies.next(); body != null; body = bodies.next()) {
            out.write(body.bytes());
        }
    }

    /** Returns null after the last body. */
    public synchronized @Nullable Body next() throws IOException {
        buffer.reset();
        int records = 0;
        try (JsonGenerator json = JSON.createGenerator(buffer).setRootValueSeparator(null)) {
            while (nextIndex < dataset.records() && buffer.size() + json.getOutputBuffered() < bodyBytes) {
                json.writeRaw(recordPrefix);
                write(dataset.record(nextIndex++), json);
                json.writeRaw('\n');
                records++;
            }
        }
        long prefixBytes = (long) records * recordPrefix.getBytes(UTF_8).length;
        return records == 0
                ? null
                : new Body(buffer.toByteArray(), nextIndex - records, records, buffer.size() - prefixBytes);
    }

    private static void write(LogRecord record, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("@timestamp", record.time().toString());
        json.writeStringField("level", record.level());
        json.writeStringField("service", record.pod().service().name());
        json.writeStringField("stream", record.level().equals("error") ? "stderr" : "stdout");
        json.writeStringField("message", record.message());
        if (record.traceId() != null) {
            json.writeStringField("trace_id", record.traceId());
            json.writeStringField("span_id", record.spanId());
        }
        if (record.status() != null) {
            json.writeNumberField("status", record.status());
        }
        if (record.durationMillis() != null) {
            json.writeNumberField("duration_ms", record.durationMillis());
        }
        json.writeFieldName("kubernetes");
        json.writeRawValue(record.pod().metadataJson());
        json.writeEndObject();
    }
}
