package io.o2lake.ingester.samples;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.o2lake.catalog.MetricRules;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.record.BadRecordException;
import io.o2lake.format.record.EncodedBatch;
import io.o2lake.format.samples.LabelSet;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleBatch;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleSink;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's samples, on their way into batches. For one thread at a time. */
public final class RequestSamples implements SampleSink {
    private static final Slice CLUSTER = utf8Slice("cluster");
    private static final Slice REPLICA = utf8Slice("__replica__");
    private static final int MAX_NAME_BYTES = 1024;
    private static final int MAX_HELP_BYTES = 4096;
    private static final int MAX_FAMILIES = 10_000;
    private static final long BATCH_BYTES = 4 << 20;
    private static final int FIRST_BUFFER_BYTES = 128 << 10;
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    /** The organization that a request writes to. */
    public interface Target {
        /** Refuses the samples of a table that the sender may not write to. */
        void checkWritable(String table) throws BadRecordException;

        // The others are called only once a table has passed.

        KnownMetrics known();

        int defaultRetentionDays();

        void add(EncodedBatch batch);
    }

    /** A metric of this request. */
    private static final class Named {
        final KnownMetric metric;
        final int retentionDays;
        final LongSet shapes = new LongOpenHashSet(2);
        final Set<String> newLabels = new LinkedHashSet<>();
        long streamId;
        boolean needsCatalog;
        int placeInBatch = -1;

        Named(KnownMetric metric, int retentionDays, long streamId) {
            this.metric = metric;
            this.retentionDays = retentionDays;
            this.streamId = streamId;
        }
    }

    private final Target target;
    private final long arrivalMillis;
    private final Supplier<MetricRules> rules;
    private final Map<Slice, Named> names = new HashMap<>();
    private final List<Named> inBatch = new ArrayList<>();
    private final Map<Long, MetricTables.Family> families = new LinkedHashMap<>();
    private SampleBatch.Writer batch = new SampleBatch.Writer(FIRST_BUFFER_BYTES);
    private int newNames;
    private Slice lastName = Slices.EMPTY_SLICE;
    private @Nullable Named last;
    private LabelSet labels = new LabelSet();
    private Slice json = Slices.EMPTY_SLICE;
    private boolean passedOver;
    private boolean seriesInBatch;

    public RequestSamples(Target target, Instant arrival) {
        this.target = target;
        this.arrivalMillis = arrival.toEpochMilli();
        this.rules = Suppliers.memoize(() -> target.known().rules());
    }

    @Override
    public void series(LabelSet sent) throws BadRecordException {
        if (last == null || !sent.metric().equals(lastName)) {
            last = null;
            Named named = names.get(sent.metric());
            last = named == null ? resolve(sent.metric()) : named;
            lastName = sent.metric();
        }
        Slice replica = sent.get(REPLICA);
        Slice cluster = replica.length() == 0 ? replica : sent.get(CLUSTER);
        if (cluster.length() > 0) {
            sent.put(REPLICA, Slices.EMPTY_SLICE);
        }
        json = sent.toJson();
        passedOver = cluster.length() > 0
                && !target.known().isElected(text(cluster, MAX_NAME_BYTES), text(replica, MAX_NAME_BYTES));
        labels = sent;
        seriesInBatch = false;
    }

    @Override
    public int labelBytes() {
        return json.length();
    }

    private Named resolve(Slice name) throws BadRecordException {
        checkName(name);
        KnownMetric metric = target.known().find(name);
        metric = metric == null ? target.known().add(name, newNames++) : metric;
        Named named = new Named(
                metric,
                rules.get().retentionDays(metric.table, target.defaultRetentionDays()),
                metric.streamId(rules.get()));
        names.put(name, named);
        return named;
    }

    private void checkName(Slice name) throws BadRecordException {
        if (name.length() == 0 || name.length() > MAX_NAME_BYTES) {
            throw new BadRecordException(
                    name.length() == 0 ? "it has no __name__" : "its name is longer than the limit of 1,024 bytes");
        }
        LabelSet.checkUtf8(name);
        target.checkWritable(MetricId.tableOf(name.toStringUtf8()));
    }

    @Override
    public void add(SampleKind kind, long timeMillis, double value, Slice detail) throws BadRecordException {
        Named named = requireNonNull(last);
        checkTime(named, timeMillis);
        if (passedOver) {
            return;
        }
        if (batch.plainBytes() >= BATCH_BYTES) {
            finishBatch();
        }
        if (!seriesInBatch) {
            admit(named);
        }
        batch.add(named.placeInBatch, seriesInBatch ? null : json, kind, timeMillis, value, detail);
        seriesInBatch = true;
    }

    private void checkTime(Named named, long timeMillis) throws BadRecordException {
        if (timeMillis > arrivalMillis + DAY_MILLIS) {
            throw new BadRecordException(
                    "its time, %s, is more than a day ahead".formatted(Instant.ofEpochMilli(timeMillis)));
        }
        if (timeMillis <= arrivalMillis - named.retentionDays * DAY_MILLIS) {
            throw new BadRecordException("its time, %s, is older than the %s days for which %s is kept"
                    .formatted(Instant.ofEpochMilli(timeMillis), named.retentionDays, named.metric.name));
        }
        if (timeMillis < 0) {
            throw new BadRecordException("its time is before 1970");
        }
    }

    private void admit(Named named) throws BadRecordException {
        target.known().admit(named.metric, MetricId.seriesHash(named.metric.nameHash, json));
        if (named.shapes.add(labels.shape()) && (named.streamId == 0 || !named.metric.hasColumnsFor(labels.shape()))) {
            named.needsCatalog = true;
            named.newLabels.addAll(labels.names());
        }
        if (named.placeInBatch < 0) {
            named.placeInBatch = inBatch.size();
            inBatch.add(named);
        }
    }

    @Override
    public void describe(Slice family, String type, Slice help, Slice unit) {
        if (type.equals("unknown") && help.length() == 0 && unit.length() == 0) {
            return;
        }
        try {
            if (!names.containsKey(family)) {
                checkName(family);
            }
        } catch (BadRecordException _) {
            // The metric's samples are refused, and tell why.
            return;
        }
        Slice shortHelp = help.slice(0, Math.min(help.length(), MAX_HELP_BYTES));
        Slice shortUnit = unit.slice(0, Math.min(unit.length(), MAX_NAME_BYTES));
        long hash = XxHash64.hash(XxHash64.hash(XxHash64.hash(type.hashCode(), family), shortHelp), shortUnit);
        if (!target.known().isDescribed(hash) && families.size() < MAX_FAMILIES) {
            families.computeIfAbsent(
                    hash,
                    _ -> new MetricTables.Family(
                            text(family, MAX_NAME_BYTES),
                            type,
                            text(help, MAX_HELP_BYTES),
                            text(unit, MAX_NAME_BYTES)));
        }
    }

    /** PostgreSQL takes no NUL in a text. */
    private static String text(Slice bytes, int maxBytes) {
        return bytes.slice(0, Math.min(bytes.length(), maxBytes)).toStringUtf8().replace('\0', ' ');
    }

    /** Hands over the last batch. New metrics, labels and metadata are then in the catalog. */
    public void finish() {
        if (!batch.isEmpty()) {
            finishBatch();
        }
        if (!families.isEmpty()) {
            target.known().describe(families);
        }
    }

    private void finishBatch() {
        List<Named> changed =
                inBatch.stream().filter(named -> named.needsCatalog).toList();
        if (!changed.isEmpty()) {
            Map<String, Set<String>> labelsByTable = new HashMap<>();
            changed.forEach(named -> labelsByTable
                    .computeIfAbsent(named.metric.table, _ -> new LinkedHashSet<>())
                    .addAll(named.newLabels));
            Map<String, StreamSchema> tables = target.known().ensure(labelsByTable);
            for (Named named : changed) {
                named.streamId = requireNonNull(tables.get(named.metric.table)).id();
                named.metric.remember(named.streamId, named.shapes);
                named.needsCatalog = false;
                named.newLabels.clear();
            }
        }
        target.add(batch.finish(inBatch.stream()
                .map(named -> new MetricId(named.metric.table, named.metric.name, named.streamId))
                .toList()));
        inBatch.forEach(named -> named.placeInBatch = -1);
        inBatch.clear();
        batch = new SampleBatch.Writer(0);
        seriesInBatch = false;
    }
}
