package io.o2lake.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesCursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads some of the series that were found, one after another, with a reader on each shelf that they need. */
public final class LakeCursor implements SeriesCursor {
    private static final int ALL_WINDOWS_BYTES = 4 << 20;
    private static final int MAX_WINDOW_BYTES = 512 << 10;
    private static final int MAX_OPEN_FILES = 32;
    private static final int MAX_READERS = 1024;

    /** What the series need of one shelf. */
    private static final class Visit {
        int lastRun;
        int runsLeft;
        Shelf.@Nullable Reader reader;
    }

    private final FoundSeries found;
    private final int end;
    private final Selection range;
    private final Map<Shelf, Visit> visits = new HashMap<>();
    private final Map<SampleKind, SampleList> kinds = new EnumMap<>(SampleKind.class);
    private int series;
    private int readers;

    LakeCursor(FoundSeries found, int first, int end, Selection range) {
        this.found = found;
        this.series = first - 1;
        this.end = end;
        this.range = range;
    }

    @Override
    public boolean next() {
        return ++series < end;
    }

    @Override
    public Labels labels() {
        return found.labels(series);
    }

    @Override
    public String label(String name) {
        return found.label(series, name);
    }

    /** Tells series apart, and is the same in every query. */
    public long hash() {
        return found.hash(series);
    }

    @Override
    public void read(Samples samples) {
        try {
            StoredSamples.convert(readStored(), range, samples);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Each kind's samples, normalized. They are valid until the next call. */
    Map<SampleKind, SampleList> readStored() throws IOException {
        if (visits.isEmpty()) {
            plan();
        }
        kinds.values().forEach(SampleList::clear);
        for (int link = found.firstLink(series); link != FoundSeries.NONE; link = found.nextLink(link)) {
            Shelf shelf = found.shelf(link);
            read(shelf, found.run(link), kinds.computeIfAbsent(shelf.kind(), _ -> new SampleList()));
        }
        kinds.forEach((kind, samples) -> samples.normalize(kind));
        return kinds;
    }

    private void plan() {
        for (int next = series; next < end; next++) {
            for (int link = found.firstLink(next); link != FoundSeries.NONE; link = found.nextLink(link)) {
                Visit visit = visits.computeIfAbsent(found.shelf(link), _ -> new Visit());
                visit.lastRun = Math.max(visit.lastRun, found.run(link));
                visit.runsLeft++;
            }
        }
    }

    private void read(Shelf shelf, int run, SampleList samples) throws IOException {
        Visit visit = requireNonNull(visits.get(shelf));
        Shelf.Reader reader = visit.reader;
        if (reader == null) {
            reader = shelf.open(
                    visit.lastRun,
                    Math.min(MAX_WINDOW_BYTES, ALL_WINDOWS_BYTES / visits.size()),
                    found.isWorthKeeping());
            visit.reader = reader;
            readers++;
        }
        reader.read(run, samples);
        boolean done = --visit.runsLeft == 0 || readers > MAX_READERS;
        if (done || readers > MAX_OPEN_FILES) {
            reader.close();
        }
        if (done) {
            visit.reader = null;
            readers--;
        }
    }

    @Override
    public void close() {
        try (Closer closer = Closer.create()) {
            visits.values().forEach(visit -> closer.register(visit.reader));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
