package io.o2lake.lake.scan;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.column.Rows;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.sidecar.PatternIndex;
import io.o2lake.format.sidecar.SecondCounts;
import io.o2lake.format.sidecar.Sidecar;
import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextCondition;
import io.o2lake.lake.Lake;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.store.ReadStats;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.VarcharType;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** A data file and its sidecar, as one scan sees them. Safe for many threads. */
final class IndexedFile {
    private static final Logger log = Logger.get(IndexedFile.class);

    /** Gives a reader of an object for one thread. */
    interface Opener {
        RangeReader open(ReadStats stats);
    }

    private interface Lookup<T> {
        T in(Sidecar sidecar) throws IOException;
    }

    private record RowGroupId(String file, int index) {}

    private final ScanContext context;
    private final Caches caches;
    private final Opener data;
    private final Opener sidecar;
    private final Runnable onDamagedSidecar;
    private final DataFile footer;
    private final AtomicBoolean sidecarFailed = new AtomicBoolean();

    IndexedFile(ScanContext context, Opener data, Opener sidecar, Runnable onDamagedSidecar) throws IOException {
        this.context = context;
        this.caches = context.lake().caches();
        this.data = data;
        this.sidecar = sidecar;
        this.onDamagedSidecar = onDamagedSidecar;
        Reopening reader = new Reopening(data);
        try (reader) {
            this.footer = caches.indexes()
                    .get(reader.name(), DataFile.class, DataFile::retainedBytes, () -> new DataFile(reader));
        } catch (UnreadableDataException e) {
            caches.bytes().forget(reader.name());
            throw e;
        }
    }

    static IndexedFile open(ScanContext context, LakeFile file) throws IOException {
        Lake lake = context.lake();
        // Logs have only a few rows of a trace, and reading ahead there fetches several times the bytes.
        boolean findsSpans = context.stream().name().type() == StreamType.TRACES
                && TraceLookup.ids(context.spec().filter()).isPresent();
        int readAhead = findsSpans ? TraceLookup.READ_AHEAD_BYTES : 0;
        return new IndexedFile(
                context,
                stats -> lake.caches()
                        .bytes()
                        .over(lake.store().reader(file.key().dataKey(), file.dataBytes(), stats), readAhead),
                stats -> lake.caches()
                        .bytes()
                        .over(lake.store().reader(file.key().sidecarKey(), file.sidecarBytes(), stats)),
                () -> lake.catalog().files().report(context.stream().id(), file, FileHealth.BAD_SIDECAR));
    }

    DataFile footer() {
        return footer;
    }

    List<Unit> runs(IntStream rowGroups, Filter filter) {
        return Run.kept(rowGroups.mapToObj(index -> {
            RowGroup rowGroup = new RowGroup(index);
            return new Run(context, new RowGroupId(rowGroup.pages.name(), index), rowGroup, filter);
        }));
    }

    private final class RowGroup implements Run.Source, RowIndex {
        private final int index;
        private final Reopening pages = new Reopening(data);
        private final Reopening sections = new Reopening(sidecar);

        RowGroup(int index) {
            this.index = index;
        }

        @Override
        public Rows rows() {
            return footer.rowGroup(index, pages, caches.pageCache());
        }

        @Override
        public RowIndex index() {
            return this;
        }

        @Override
        public Block places(int[] rows) {
            long[] places = Arrays.stream(rows)
                    .mapToLong(row -> Column.place(index, row))
                    .toArray();
            return RowBlock.fromFieldBlocks(rows.length, new Block[] {
                RunLengthEncodedBlock.create(VarcharType.VARCHAR, utf8Slice(pages.name()), rows.length),
                new LongArrayBlock(rows.length, Optional.empty(), places)
            });
        }

        @Override
        public void distrust() {
            caches.bytes().forget(pages.name());
        }

        @Override
        public Optional<TextSearch.Candidates> search(TextCondition condition, List<String> textSources) {
            return lookUp(
                    opened -> opened.covers(textSources)
                            ? Optional.of(opened.search(condition, index, patterns(opened), sections))
                            : Optional.empty(),
                    Optional.empty());
        }

        private PatternIndex patterns(Sidecar opened) throws IOException {
            return caches.indexes()
                    .get(
                            new RowGroupId(sections.name(), index),
                            PatternIndex.class,
                            PatternIndex::retainedBytes,
                            () -> opened.readPatterns(index, sections));
        }

        @Override
        public long blocksWithAny(String column, List<String> values) {
            return lookUp(opened -> opened.blocksWithAny(index, column, values, sections), ALL_BLOCKS);
        }

        @Override
        public Optional<SecondCounts> secondCounts() {
            return lookUp(opened -> opened.secondCounts(index), Optional.empty());
        }

        private <T> T lookUp(Lookup<T> lookup, T unknown) {
            try {
                return sidecarFailed.get()
                        ? unknown
                        : lookup.in(caches.indexes()
                                .get(
                                        sections.name(),
                                        Sidecar.class,
                                        Sidecar::retainedBytes,
                                        () -> new Sidecar(sections)));
            } catch (InterruptedIOException _) {
                // The query was cancelled, and its next read ends it.
                return unknown;
            } catch (IOException e) {
                if (!sidecarFailed.getAndSet(true)) {
                    log.warn("Searching %s without its sidecar: %s", pages.name(), e.getMessage());
                    requestRebuildIfDamaged(e);
                }
                return unknown;
            }
        }

        private void requestRebuildIfDamaged(IOException failure) {
            try {
                if (UnreadableDataException.showsDamage(failure)) {
                    caches.bytes().forget(sections.name());
                    onDamagedSidecar.run();
                }
            } catch (CatalogException e) {
                log.warn("Cannot have %s rebuilt: %s", sections.name(), e.getMessage());
            }
        }

        @Override
        public void close() throws IOException {
            try (pages) {
                sections.close();
            }
        }
    }

    /** Holds a file handle only between a read and the next close. */
    private final class Reopening implements RangeReader, Closeable {
        private final Opener opener;
        private ReadStats reads = new ReadStats();
        private RangeReader reader;
        private boolean used;

        Reopening(Opener opener) {
            this.opener = opener;
            this.reader = opener.open(reads);
        }

        @Override
        public String name() {
            return reader.name();
        }

        @Override
        public long length() {
            return reader.length();
        }

        @Override
        public Slice read(long position, int length) throws IOException {
            used = true;
            return reader.read(position, length);
        }

        @Override
        public void close() throws IOException {
            if (used && reader instanceof Closeable open) {
                used = false;
                context.stats().add(reads);
                reads = new ReadStats();
                reader = opener.open(reads);
                open.close();
            }
        }
    }
}
