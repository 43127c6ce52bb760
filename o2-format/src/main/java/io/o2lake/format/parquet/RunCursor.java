package io.o2lake.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.SeriesKey;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through all runs of a file in order, holding one row group's labels and a window of its pages. */
public final class RunCursor {
    private static final int WINDOW_BYTES = 256 << 10;

    private final SampleFile file;
    private final RangeReader source;
    private int rowGroup = -1;
    private List<Slice> labels = List.of();
    private PeekingIterator<SampleFile.Section> sections = Iterators.peekingIterator(Collections.emptyIterator());
    private int run;
    private @Nullable RunReader reader;
    private @Nullable SeriesKey key;

    public RunCursor(SampleFile file, RangeReader source) {
        this.file = file;
        this.source = source;
    }

    public boolean next() throws IOException {
        if (++run >= labels.size()) {
            if (++rowGroup == file.rowGroupCount()) {
                return false;
            }
            labels = file.labels(rowGroup, source);
            sections = Iterators.peekingIterator(file.sections(rowGroup).iterator());
            reader = new RunReader(
                    file.layout(rowGroup, source), source, labels.size() - 1, WINDOW_BYTES, RunReader.Cache.NONE);
            run = 0;
        }
        if (run == sections.peek().endRun()) {
            sections.next();
        }
        key = new SeriesKey(sections.peek().metric(), sections.peek().kind(), labels.get(run));
        return true;
    }

    /** It stays valid. The next run may have the same. */
    public SeriesKey key() {
        return requireNonNull(key);
    }

    /** Adds the run to a list. */
    public void read(SampleList samples) throws IOException {
        requireNonNull(reader).read(run, key().kind(), samples);
    }
}
