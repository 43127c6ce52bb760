package io.o2lake.connector.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.airlift.concurrent.MoreFutures;
import io.o2lake.connector.LakeErrorCode;
import io.o2lake.metrics.LakeCursor;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.metrics.SeriesSearch;
import io.o2lake.promql.Engine;
import io.o2lake.promql.Limits;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Samples;
import io.trino.spi.Page;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands the samples of one split to the engine, a series after another. */
abstract class MetricPages implements ConnectorPageSource {
    private final String catalog;
    private final List<MetricColumn> columns;
    private long readNanos;
    private long bytes;
    private boolean finished;
    private int next;
    Labels labels = Labels.EMPTY;
    long hash;
    Samples samples = new Samples();

    private MetricPages(String catalog, List<MetricColumn> columns) {
        this.catalog = catalog;
        this.columns = columns;
    }

    /** Runs a call into the series source or PromQL, and gives its failures their codes. */
    static <T> T coded(String catalog, Supplier<T> call) {
        return LakeErrorCode.scanning(catalog, () -> {
            try {
                return call.get();
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            } catch (QueryException e) {
                throw refusal(e);
            }
        });
    }

    static TrinoException refusal(QueryException e) {
        return new TrinoException(
                switch (e.kind()) {
                    case INVALID, EXECUTION -> StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
                    case TOO_MANY_SAMPLES -> StandardErrorCode.EXCEEDED_FUNCTION_MEMORY_LIMIT;
                    case TIMEOUT -> StandardErrorCode.EXCEEDED_TIME_LIMIT;
                    case CANCELLED -> StandardErrorCode.USER_CANCELED;
                },
                "PromQL: " + e.getMessage(),
                e);
    }

    /** Sets the labels, the hash and the samples to those of the next series, if there is one. */
    abstract boolean nextSeries();

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        if (!isBlocked().isDone()) {
            return null;
        }
        long start = System.nanoTime();
        SampleRows rows = new SampleRows();
        while (!finished && !rows.isFull()) {
            if (next == samples.size()) {
                finished = !coded(catalog, this::nextSeries);
                next = 0;
            }
            next = finished ? 0 : rows.add(labels, hash, samples, next);
        }
        Page page = rows.toPage(columns);
        bytes += page.getSizeInBytes();
        readNanos += System.nanoTime() - start;
        return SourcePage.create(page);
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long getCompletedBytes() {
        return bytes;
    }

    @Override
    public long getReadTimeNanos() {
        return readNanos;
    }

    static final class Scanned extends MetricPages {
        private final Supplier<Iterator<LakeSeries.Partition>> partitions;
        private @Nullable LakeCursor cursor;

        Scanned(String catalog, List<MetricColumn> columns, LakeSeries source, SeriesSearch search) {
            super(catalog, columns);
            this.partitions = Suppliers.memoize(() -> source.select(search).iterator());
        }

        @Override
        boolean nextSeries() {
            while (cursor == null || !cursor.next()) {
                close();
                if (!partitions.get().hasNext()) {
                    return false;
                }
                cursor = partitions.get().next().open();
            }
            labels = cursor.labels();
            hash = cursor.hash();
            samples.clear();
            cursor.read(samples);
            return true;
        }

        @Override
        public void close() {
            if (cursor != null) {
                cursor.close();
                cursor = null;
            }
        }
    }

    static final class Evaluated extends MetricPages {
        // Trino's own limits on a query's time cancel it.
        private static final Duration NO_TIMEOUT = Duration.ofDays(365);

        private final AtomicLong heldBytes = new AtomicLong();
        private final AtomicBoolean closed = new AtomicBoolean();
        private final CompletableFuture<Iterator<Result.Series>> result;
        private final MemoryContext memory;

        Evaluated(
                String catalog,
                List<MetricColumn> columns,
                LakeSeries source,
                Query query,
                Executor threads,
                MemoryContext memory) {
            super(catalog, columns);
            this.memory = memory;
            Limits limits = new Limits(Limits.DEFAULT.maxSamples(), NO_TIMEOUT, closed::get, heldBytes::addAndGet);
            this.result = CompletableFuture.supplyAsync(
                    () -> coded(
                            catalog,
                            () -> ((Result.Matrix) new Engine(Runnable::run, 1)
                                            .execute(query, source, limits)
                                            .value())
                                    .series()
                                    .iterator()),
                    threads);
        }

        @Override
        public CompletableFuture<?> isBlocked() {
            return result.isDone() ? NOT_BLOCKED : result.handle((_, _) -> true);
        }

        @Override
        boolean nextSeries() {
            Iterator<Result.Series> all = MoreFutures.getFutureValue(result);
            memory.setBytes(heldBytes.get());
            if (!all.hasNext()) {
                return false;
            }
            Result.Series series = all.next();
            labels = series.labels();
            samples = series.samples();
            return true;
        }

        @Override
        public void close() {
            closed.set(true);
            memory.setBytes(0);
        }
    }
}
