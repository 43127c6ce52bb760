package io.o2lake.ingester;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnknownFieldSet;
import io.airlift.slice.Slices;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.RemoteWriteSamples;
import io.o2lake.http.MemoryBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds a request of remote write 1.0, and the messages of any version. */
public final class WriteRequest {
    private final List<byte[]> fields = new ArrayList<>();

    /** @param series such as {@code up,job=node} */
    public WriteRequest add(String series, long timeMillis, double value) {
        return add(labels(series), field(2, sample(timeMillis, value)));
    }

    public WriteRequest add(Map<String, String> labels, byte[]... parts) {
        return with(field(1, encode(labels), Bytes.concat(parts)));
    }

    public WriteRequest with(byte[] field) {
        fields.add(field);
        return this;
    }

    public byte[] bytes() {
        return Bytes.concat(fields.toArray(byte[][]::new));
    }

    public byte[] packed() {
        return Wire.snappy(bytes());
    }

    public Intake.Result sendTo(Ingester ingester) {
        return send(
                ingester, destinations -> RemoteWriteSamples.read(Slices.wrappedBuffer(bytes()), false, destinations));
    }

    /** To the organization {@code default}. */
    public static Intake.Result send(Ingester ingester, Intake.Records samples) {
        try (MemoryBudget.Account account = ingester.newAccount()) {
            return ingester.submit(intake -> intake.ingest(
                            table -> new StreamName("default", StreamType.METRICS, table), samples, account))
                    .join();
        }
    }

    public static Map<String, String> labels(String series) {
        return Splitter.on(',').withKeyValueSeparator('=').split("__name__=" + series);
    }

    public static byte[] encode(Map<String, String> labels) {
        return Bytes.concat(labels.entrySet().stream()
                .map(label -> field(1, text(1, label.getKey()), text(2, label.getValue())))
                .toArray(byte[][]::new));
    }

    public static byte[] sample(long timeMillis, double value) {
        return Bytes.concat(fraction(1, value), integer(2, timeMillis));
    }

    /** A native histogram of schema 0 whose buckets, from the one that ends at 1, have these counts. */
    public static byte[] histogram(long timeMillis, long... counts) {
        return Bytes.concat(
                integer(1, Arrays.stream(counts).sum()),
                fraction(3, 1.5 * (double) Arrays.stream(counts).sum()),
                field(11, integer(2, counts.length)),
                packed(
                        12,
                        IntStream.range(0, counts.length)
                                .mapToLong(index -> CodedOutputStream.encodeZigZag64(
                                        counts[index] - (index == 0 ? 0 : counts[index - 1])))
                                .toArray()),
                integer(15, timeMillis));
    }

    public static byte[] field(int number, byte[]... content) {
        return of(
                number,
                UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFrom(Bytes.concat(content))));
    }

    public static byte[] text(int number, String text) {
        return field(number, text.getBytes(UTF_8));
    }

    public static byte[] integer(int number, long value) {
        return of(number, UnknownFieldSet.Field.newBuilder().addVarint(value));
    }

    public static byte[] fraction(int number, double value) {
        return of(number, UnknownFieldSet.Field.newBuilder().addFixed64(Double.doubleToRawLongBits(value)));
    }

    public static byte[] packed(int number, long... values) {
        return field(
                number,
                Arrays.stream(values)
                        .mapToObj(value -> integer(1, value))
                        .map(tagged -> Arrays.copyOfRange(tagged, 1, tagged.length))
                        .toArray(byte[][]::new));
    }

    private static byte[] of(int number, UnknownFieldSet.Field.Builder value) {
        return UnknownFieldSet.newBuilder()
                .addField(number, value.build())
                .build()
                .toByteArray();
    }
}
