package io.o2lake.gateway.prometheus;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.collect.Iterables;
import io.o2lake.promql.Result;
import io.o2lake.promql.Result.Series;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** A query's result as JSON. */
final class ResultJson {
    private static final int BATCH_SIZE = 10_000;
    private static final int BATCHES_AT_ONCE = 2 * Runtime.getRuntime().availableProcessors();

    private ResultJson() {}

    static Reply of(Result result, int limit) {
        Reply value = switch (result.value()) {
            case Result.Scalar(long time, double number) ->
                typed(
                        "scalar",
                        json -> new SampleText()
                                .add('[')
                                .time(time)
                                .add(',')
                                .number(number)
                                .add(']')
                                .writeTo(json),
                        1);
            case Result.Text(long time, String text) ->
                typed(
                        "string",
                        json -> {
                            json.writeStartArray();
                            new SampleText().time(time).writeTo(json);
                            json.writeString(text);
                            json.writeEndArray();
                        },
                        1);
            case Result.Vector(List<Series> series) -> series(series, limit, false);
            case Result.Matrix(List<Series> series) -> series(series, limit, true);
        };
        return new Reply(value.data(), value.size(), result.warnings(), result.infos()).warning(value.warnings());
    }

    private static Reply typed(String type, Reply.Data result, long size) {
        return new Reply(
                json -> {
                    json.writeStartObject();
                    json.writeStringField("resultType", type);
                    json.writeFieldName("result");
                    result.write(json);
                    json.writeEndObject();
                },
                size);
    }

    /** Turning numbers into text can take longer than the query, so batches of series are spread over the cores. */
    private static Reply series(List<Series> all, int limit, boolean isMatrix) {
        List<List<Series>> batches = new ArrayList<>();
        long size = 0;
        for (Series series : Iterables.limit(all, limit)) {
            if (batches.isEmpty() || size >= (long) batches.size() * BATCH_SIZE) {
                batches.add(new ArrayList<>());
            }
            batches.getLast().add(series);
            Samples samples = series.samples();
            size += series.labels().size() + (long) samples.size() * (samples.hasHistograms() ? 50 : 1);
        }
        Function<List<Series>, byte[]> encode = batch -> encode(batch, isMatrix);
        Reply.Data data = json -> {
            json.writeStartArray();
            Stream<byte[]> texts = batches.size() == 1
                    ? batches.stream().map(encode)
                    : batches.stream().gather(Gatherers.mapConcurrent(BATCHES_AT_ONCE, encode));
            texts.forEachOrdered(text -> {
                try {
                    SampleText.writeRaw(json, text, text.length);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            json.writeEndArray();
        };
        return typed(isMatrix ? "matrix" : "vector", data, size).truncatedIf(all.size() > limit);
    }

    /** Objects with commas between them. */
    private static byte[] encode(List<Series> batch, boolean isMatrix) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        SampleText text = new SampleText();
        try (JsonGenerator json = Reply.JSON.createGenerator(bytes)) {
            json.setRootValueSeparator(new SerializedString(","));
            for (Series series : batch) {
                Samples samples = series.samples();
                json.writeStartObject();
                json.writeFieldName("metric");
                writeLabels(json, series.labels());
                if (isMatrix) {
                    writeSamples(json, text, samples, false);
                    writeSamples(json, text, samples, true);
                } else {
                    json.writeFieldName(samples.histogram(0) == null ? "value" : "histogram");
                    text.sample(samples, 0).writeTo(json);
                }
                json.writeEndObject();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void writeSamples(JsonGenerator json, SampleText text, Samples samples, boolean histograms)
            throws IOException {
        boolean any = false;
        for (int i = 0; i < samples.size() && (!histograms || samples.hasHistograms()); i++) {
            if ((samples.histogram(i) != null) == histograms) {
                text.add(any ? ',' : '[').sample(samples, i);
                any = true;
            }
        }
        if (any) {
            json.writeFieldName(histograms ? "histograms" : "values");
            text.add(']').writeTo(json);
        }
    }

    static void writeLabels(JsonGenerator json, Labels labels) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < labels.size(); i++) {
            json.writeStringField(labels.name(i), labels.value(i));
        }
        json.writeEndObject();
    }
}
