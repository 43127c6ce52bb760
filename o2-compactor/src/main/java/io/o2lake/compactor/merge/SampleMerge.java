package io.o2lake.compactor.merge;

import io.o2lake.catalog.FileKey;
import io.o2lake.format.parquet.RunCursor;
import io.o2lake.format.parquet.SampleFile;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.SampleTable;
import io.o2lake.format.samples.SeriesKey;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.Input;
import io.o2lake.lake.publish.NewSampleFile;
import io.o2lake.lake.publish.Upload;
import io.o2lake.metrics.Downsampler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Merges the runs of some files, a series at a time. On the way it drops repeated samples and the metrics that are
 * deleted or past their retention, and downsamples.
 */
final class SampleMerge {
    /** The footer entry with the interval to which a file is thinned. */
    static final String DOWNSAMPLED = "o2.downsampled_ms";

    private record Source(Input input, RunCursor runs) {
        boolean next() throws IOException {
            return input.reading(runs::next);
        }

        void read(SampleList samples) throws IOException {
            input.reading(() -> {
                runs.read(samples);
                return samples;
            });
        }
    }

    private final List<Input> inputs;
    private final HourRules rules;
    private final BooleanSupplier stopping;

    SampleMerge(List<Input> inputs, HourRules rules, BooleanSupplier stopping) {
        this.inputs = inputs;
        this.rules = rules;
        this.stopping = stopping;
    }

    static Stream<MetricId> metrics(Input input) throws IOException {
        return new SampleFile(input.footer()).sections().stream().map(SampleFile.Section::metric);
    }

    boolean leavesNothing() throws IOException {
        for (Input input : inputs) {
            if (metrics(input).anyMatch(rules::keeps)) {
                return false;
            }
        }
        return true;
    }

    Upload upload(FileKey key, FileOrigin origin) {
        return NewSampleFile.upload(
                key,
                origin,
                (double) inputs.stream()
                                .mapToLong(input -> input.file().originalBytes())
                                .sum()
                        / (double) inputs.stream()
                                .mapToLong(input -> input.file().records())
                                .sum(),
                rules.downsampling()
                        .map(interval -> Map.of(DOWNSAMPLED, Long.toString(interval.toMillis())))
                        .orElse(Map.of()),
                this::writeTo);
    }

    private void writeTo(SampleTable.RunSink writer) throws IOException {
        if (rules.downsampling().isEmpty()) {
            merge(writer);
            return;
        }
        Downsampler downsampler = new Downsampler(rules.downsampling().get());
        merge(downsampler::observe);
        merge((key, samples) -> writer.add(key, downsampler.thin(key, samples)));
    }

    private void merge(SampleTable.RunSink sink) throws IOException {
        // Of equal keys the earlier input comes first, so that samples mostly need no sorting.
        Queue<Source> sources = new PriorityQueue<>(
                Comparator.<Source, SeriesKey>comparing(source -> source.runs().key())
                        .thenComparingLong(source -> source.input().file().minMicros()));
        for (Input input : inputs) {
            Source source = new Source(input, new RunCursor(new SampleFile(input.footer()), input.data()));
            if (source.next()) {
                sources.add(source);
            }
        }
        SampleList samples = new SampleList();
        while (!sources.isEmpty()) {
            if (stopping.getAsBoolean()) {
                throw new InterruptedIOException("the compactor is stopping");
            }
            SeriesKey key = sources.element().runs().key();
            boolean kept = rules.keeps(key.metric());
            samples.clear();
            while (!sources.isEmpty() && sources.element().runs().key().equals(key)) {
                Source source = sources.remove();
                if (kept) {
                    source.read(samples);
                }
                if (source.next()) {
                    sources.add(source);
                }
            }
            samples.normalize(key.kind());
            if (kept) {
                sink.add(key, samples);
            }
        }
    }
}
