package io.o2lake.gateway.prometheus;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.o2lake.promql.math.Bucket;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** Writes samples as JSON. They are nearly all of a large reply, and need no escapes, so they go around the generator. */
final class SampleText {
    /** Enough for a time and a value. */
    private static final int MAX_NUMBERS_BYTES = 80;

    private byte[] bytes = new byte[256];
    private int length;

    /** {@code [time,"value"]}, or with a histogram as the value. */
    SampleText sample(Samples samples, int index) {
        Histogram histogram = samples.histogram(index);
        add('[').time(samples.times()[index]).add(',');
        return (histogram == null ? number(samples.values()[index]) : histogram(histogram)).add(']');
    }

    /** In seconds, with three decimals or none. */
    SampleText time(long millis) {
        if (millis < 0) {
            add('-');
        }
        reserve(MAX_NUMBERS_BYTES);
        long size = Math.abs(millis);
        length = NumberOutput.outputLong(size / 1000, bytes, length);
        if (size % 1000 != 0) {
            int point = length;
            length = NumberOutput.outputLong(1000 + size % 1000, bytes, length);
            bytes[point] = '.';
        }
        return this;
    }

    SampleText number(double value) {
        add('"');
        long whole = (long) value;
        if ((double) whole == value && whole != 0 && Math.abs(value) < 1e15) {
            reserve(MAX_NUMBERS_BYTES);
            length = NumberOutput.outputLong(whole, bytes, length);
        } else {
            add(Floats.format(value, 1e-6, 1e21));
        }
        return add('"');
    }

    private SampleText histogram(Histogram histogram) {
        add("{\"count\":").number(histogram.count()).add(",\"sum\":").number(histogram.sum());
        List<Bucket> buckets = Bucket.all(histogram);
        for (int i = 0; i < buckets.size(); i++) {
            Bucket bucket = buckets.get(i);
            char closedEnds = !bucket.includesLower() ? '0' : bucket.includesUpper() ? '3' : '1';
            add(i == 0 ? ",\"buckets\":[[" : ",[").add(closedEnds).add(',');
            number(bucket.lower())
                    .add(',')
                    .number(bucket.upper())
                    .add(',')
                    .number(bucket.count())
                    .add(']');
        }
        return add(buckets.isEmpty() ? "}" : "]}");
    }

    SampleText add(char c) {
        reserve(1);
        bytes[length++] = (byte) c;
        return this;
    }

    private SampleText add(String ascii) {
        reserve(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            bytes[length + i] = (byte) ascii.charAt(i);
        }
        length += ascii.length();
        return this;
    }

    private void reserve(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (length + more));
        }
    }

    /** Makes the text so far the generator's next value, and starts anew. */
    void writeTo(JsonGenerator json) throws IOException {
        writeRaw(json, bytes, length);
        length = 0;
    }

    static void writeRaw(JsonGenerator json, byte[] value, int length) throws IOException {
        json.writeRawValue("");
        json.flush();
        ((OutputStream) json.getOutputTarget()).write(value, 0, length);
    }
}
