package io.o2lake.metrics;

import com.google.common.base.Suppliers;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.WalRange;
import io.o2lake.catalog.Watermark;
import io.o2lake.catalog.access.Principal;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.lake.Lake;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.scan.IngesterUnreachableException;
import io.o2lake.lake.store.LocalStore;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Metadata;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * The one source of series: an organization's files and fresh samples, as one query sees them. It fails with {@link
 * UncheckedIOException}, whose cause may be an {@link IngesterUnreachableException}. Safe for many threads.
 */
public final class LakeSeries implements SeriesSource {
    // Reading from a bucket is mostly waiting.
    private static final int FILES_AT_ONCE = 16;
    private static final int FILE_BYTES = 400;
    private static final long HOUR_MILLIS = FileKey.HOUR_MICROS / 1000;
    private static final long MAX_MILLIS = Long.MAX_VALUE / 2;

    public interface Partition extends SeriesSource.Partition {
        @Override
        LakeCursor open();
    }

    private record Unpublished(List<LakeFile> flushed, FreshSamples.View view) {}

    private record Listed(List<LakeFile> files) {}

    private record Match(Shelf shelf, LabelIndex index, int[] runs) {}

    private record Texts(List<String> list) {
        private static final int TEXT_BYTES = 48;

        long retainedBytes() {
            return list.stream()
                    .mapToLong(text -> TEXT_BYTES + (long) text.length())
                    .sum();
        }
    }

    private interface Step<T, R> {
        R apply(T input) throws IOException;
    }

    private final Lake lake;
    private final FreshRows ingesters;
    private final MetricsSnapshot snapshot;
    private final Predicate<String> tables;
    private final boolean allowPartial;
    private final Map<String, Boolean> visible = new ConcurrentHashMap<>();
    private final List<String> missing = new CopyOnWriteArrayList<>();
    private final Supplier<List<Unpublished>> unpublished = Suppliers.memoize(this::askIngesters);

    /**
     * @param tables those that may be read, by the names that SQL and rights go by
     * @param allowPartial whether to answer without an ingester that cannot be reached
     */
    public LakeSeries(
            Lake lake, FreshRows ingesters, MetricsSnapshot snapshot, Predicate<String> tables, boolean allowPartial) {
        this.lake = lake;
        this.ingesters = ingesters;
        this.snapshot = snapshot;
        this.tables = tables;
        this.allowPartial = allowPartial;
    }

    /** The series of an organization that a reader may see now. */
    public static LakeSeries open(Lake lake, FreshRows ingesters, String org, Principal reader, boolean allowPartial) {
        String schema = StreamType.METRICS.schemaOf(org);
        return new LakeSeries(
                lake,
                ingesters,
                MetricsSnapshot.take(lake.catalog(), org),
                table -> reader.mayReadTable(schema, table),
                allowPartial);
    }

    /** Says which ingesters a partial answer has gone without so far. */
    public List<String> missing() {
        return List.copyOf(missing);
    }

    @Override
    public List<SeriesSource.Partition> select(Selection selection) {
        return List.copyOf(select(SeriesSearch.of(selection)));
    }

    public List<Partition> select(SeriesSearch search) {
        return find(search, false).partitions(search.range());
    }

    private FoundSeries find(SeriesSearch search, boolean exemplars) {
        FoundSeries found = new FoundSeries();
        visit(search, exemplars, shelves -> match(shelves, search))
                .flatMap(List::stream)
                .forEachOrdered(match -> found.add(match.shelf(), match.index(), match.runs()));
        return found;
    }

    @Override
    public Set<String> labelNames(Selection selection) {
        SeriesSearch search = SeriesSearch.of(selection);
        return collect(search, Optional.empty(), (shelf, names) -> {
            if (isWhole(shelf, search)) {
                names.add(Labels.NAME);
                names.addAll(shelf.labelNames());
            } else {
                match(shelf, search).ifPresent(match -> {
                    names.add(Labels.NAME);
                    match.index().names(match.runs(), names::add);
                });
            }
        });
    }

    @Override
    public Set<String> labelValues(String name, Selection selection) {
        SeriesSearch search = SeriesSearch.of(selection);
        return collect(search, Optional.of(name), (shelf, values) -> {
            if (name.equals(Labels.NAME) && isWhole(shelf, search)) {
                values.add(shelf.metric().name());
            } else if (name.equals(Labels.NAME) || shelf.labelNames().contains(name)) {
                match(shelf, search).ifPresent(match -> match.index().values(name, match.runs(), values::add));
            }
        });
    }

    private interface Collector {
        void add(Shelf shelf, Set<String> texts) throws IOException;
    }

    /** What whole metrics of a file give is cached, since it can take all of the file's indexes. */
    private Set<String> collect(SeriesSearch search, Optional<String> label, Collector collector) {
        Set<String> all = new HashSet<>();
        visit(search, false, shelves -> {
                    Caches.Loader<Texts> gather = () -> {
                        Set<String> texts = new HashSet<>();
                        for (Shelf shelf : shelves.list()) {
                            collector.add(shelf, texts);
                        }
                        return new Texts(List.copyOf(texts));
                    };
                    return shelves.identity().isPresent() && search.wantsWholeMetrics()
                            ? lake.caches()
                                    .results()
                                    .get(
                                            Map.entry(shelves.identity().get(), label),
                                            Texts.class,
                                            texts -> texts.retainedBytes()
                                                    + 2L
                                                            * Integer.BYTES
                                                            * shelves.list().size(),
                                            gather)
                            : gather.load();
                })
                .forEachOrdered(texts -> all.addAll(texts.list()));
        return all;
    }

    private static boolean isWhole(Shelf shelf, SeriesSearch search) {
        return search.wantsWholeMetrics()
                && shelf.isWithin(search.range().startMillis(), search.range().endMillis());
    }

    @Override
    public List<Metadata> metadata(Optional<String> metric) {
        return lake.catalog().metrics().families(snapshot.org()).stream()
                .filter(family ->
                        metric.map(family.name()::equals).orElse(true) && tables.test(MetricId.tableOf(family.name())))
                .map(family -> new Metadata(family.name(), family.type(), family.help(), family.unit()))
                .toList();
    }

    @Override
    public Map<Labels, List<Exemplar>> exemplars(Selection selection) {
        return Exemplars.read(find(SeriesSearch.of(selection), true), selection);
    }

    private static List<Match> match(Shelves shelves, SeriesSearch search) throws IOException {
        List<Match> matches = new ArrayList<>();
        for (Shelf shelf : shelves.list()) {
            match(shelf, search).ifPresent(matches::add);
        }
        return matches;
    }

    private static Optional<Match> match(Shelf shelf, SeriesSearch search) throws IOException {
        LabelIndex index = shelf.index();
        int[] runs = index.match(search.tests());
        long start = search.range().startMillis();
        long end = search.range().endMillis();
        if (!shelf.isWithin(start, end)) {
            runs = Arrays.stream(runs)
                    .filter(run -> shelf.mayHold(run, start, end))
                    .toArray();
        }
        return runs.length == 0 ? Optional.empty() : Optional.of(new Match(shelf, index, runs));
    }

    /** Takes a step on the wanted metrics of each file and WAL. The results come in order of time, as far as files tell it. */
    private <R> Stream<R> visit(SeriesSearch search, boolean exemplars, Step<Shelves, R> step) {
        Function<String, Boolean> isVisible = tables::test;
        BiPredicate<MetricId, SampleKind> wanted = (metric, kind) -> (kind == SampleKind.EXEMPLAR) == exemplars
                && search.wants(metric)
                && !snapshot.deleted().contains(metric.streamId())
                && visible.computeIfAbsent(metric.table(), isVisible);
        Stream<LakeFile> files = Stream.concat(
                        published(search.range()).stream(),
                        unpublished.get().stream().flatMap(wal -> wal.flushed().stream()))
                .filter(file -> search.overlaps(file.minMicros() / 1000, file.maxMicros() / 1000))
                .sorted(Comparator.comparingLong(LakeFile::minMicros)
                        .thenComparing(file -> file.key().file()));
        Function<LakeFile, R> inFile =
                unchecked(file -> step.apply(new FileShelves(lake, file).find(search.tables(), wanted)));
        return Stream.concat(
                lake.store() instanceof LocalStore
                        ? files.map(inFile)
                        : files.gather(Gatherers.mapConcurrent(FILES_AT_ONCE, inFile)),
                unpublished.get().stream()
                        .map(unchecked(wal -> step.apply(new Shelves(wal.view().find(wanted), Optional.empty())))));
    }

    /** The files of the range's whole hours, which are the same for each query until the next publication or merge. */
    private List<LakeFile> published(Selection range) {
        long first = Math.clamp(range.startMillis(), 0, MAX_MILLIS) / HOUR_MILLIS * HOUR_MILLIS;
        long last = (Math.clamp(range.endMillis(), 0, MAX_MILLIS) / HOUR_MILLIS + 1) * HOUR_MILLIS - 1;
        return snapshot.samples()
                .map(unchecked(samples -> lake.caches()
                        .results()
                        .get(
                                List.of(samples.schema().id(), samples.filesVersion(), first, last),
                                Listed.class,
                                listed -> (long) FILE_BYTES * listed.files().size(),
                                () -> new Listed(snapshot.files(lake.catalog(), first, last).stream()
                                        .map(LakeFile::withoutBounds)
                                        .toList()))))
                .map(Listed::files)
                .orElse(List.of());
    }

    private List<Unpublished> askIngesters() {
        return snapshot.samples().stream()
                .flatMap(samples -> samples.watermarks().stream().map(unchecked(watermark -> ask(samples, watermark))))
                .toList();
    }

    private Unpublished ask(Snapshot samples, Watermark watermark) throws IOException {
        StreamName stream = samples.schema().name();
        FreshSamples.View view;
        try {
            view = FreshSamples.read(lake.caches().pages(), ingesters, watermark);
        } catch (IOException e) {
            view = FreshSamples.View.published(
                    IngesterUnreachableException.publishedWithout(lake.catalog(), stream, watermark, e, unreachable -> {
                        if (!allowPartial) {
                            throw unreachable;
                        }
                        missing.add(String.valueOf(unreachable.getMessage()));
                    }));
        }
        WalRange published = new WalRange(watermark.walId(), watermark.publishedThrough(), view.publishedThrough());
        return new Unpublished(
                published.through() > published.after()
                        ? lake.catalog()
                                .files()
                                .flushed(stream, watermark.streamId(), samples.filesVersion(), published)
                        : List.of(),
                view);
    }

    private static <T, R> Function<T, R> unchecked(Step<T, R> step) {
        return input -> {
            try {
                return step.apply(input);
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
        };
    }
}
