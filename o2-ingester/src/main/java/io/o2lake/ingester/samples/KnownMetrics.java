package io.o2lake.ingester.samples;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.airlift.slice.Slice;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.MetricRules;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.BadRecordException;
import io.o2lake.ingester.IngesterConfig;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an ingester remembers of one organization's metrics, so that most requests need not ask the catalog. Safe for many threads. */
public final class KnownMetrics {
    /** A series is active in the period of its last sample, and in the next. */
    private static final Duration PERIOD = Duration.ofMinutes(10);

    private static final int MAX_REPLICAS = 10_000;
    private static final int ELECTIONS_A_TIMEOUT = 10;

    private record Replica(String cluster, String name) {}

    private final Catalog catalog;
    private final String org;
    private final Clock clock;
    private final int maxSeries;
    private final Duration replicaTimeout;
    private final Map<Slice, KnownMetric> metrics = new ConcurrentHashMap<>();
    private final AtomicInteger activeSeries = new AtomicInteger();
    private final BooleanSupplier takePlace = this::takePlace;
    private final Cache<Replica, Boolean> elected;
    private final Set<Long> described = ConcurrentHashMap.newKeySet();
    private final Supplier<String> largest = Suppliers.memoizeWithExpiration(this::findLargest, Duration.ofSeconds(1));
    private volatile long tableCount;
    private Instant periodStart;

    public KnownMetrics(Catalog catalog, String org, IngesterConfig config, Clock clock) {
        this.clock = clock;
        this.periodStart = clock.instant();
        this.tableCount = catalog.metrics().count(org);
        this.catalog = catalog;
        this.org = org;
        this.maxSeries = config.getMaxActiveSeries();
        this.replicaTimeout = config.getReplicaTimeout().toJavaTime();
        this.elected = CacheBuilder.newBuilder()
                .maximumSize(MAX_REPLICAS)
                .expireAfterWrite(replicaTimeout.dividedBy(ELECTIONS_A_TIMEOUT))
                .build();
    }

    public int activeSeries() {
        return activeSeries.get();
    }

    /** Forgets the series that have had no samples for a period. */
    public synchronized void expire() {
        Instant now = clock.instant();
        if (!now.isBefore(periodStart.plus(PERIOD))) {
            tableCount = catalog.metrics().count(org);
            periodStart = now;
            metrics.values().forEach(KnownMetric::startPeriod);
            metrics.values().removeIf(metric -> metric.activeSeries() == 0);
            activeSeries.set(metrics.values().stream()
                    .mapToInt(KnownMetric::activeSeries)
                    .sum());
            described.clear();
        }
    }

    MetricRules rules() {
        return catalog.metrics().rules(org);
    }

    @Nullable
    KnownMetric find(Slice name) {
        return metrics.get(name);
    }

    /** {@code alsoNew} is how many others the request has that this ingester did not know. */
    KnownMetric add(Slice name, int alsoNew) throws BadRecordException {
        KnownMetric metric = new KnownMetric(name.toStringUtf8());
        if (metrics.size() >= 2 * MetricTables.MAX_TABLES
                || (tableCount + alsoNew >= MetricTables.MAX_TABLES
                        && catalog.streams()
                                .find(new StreamName(org, StreamType.METRICS, metric.table))
                                .isEmpty())) {
            throw new BadRecordException("%s is a new metric, and organization %s has reached the limit of %s names"
                    .formatted(metric.name, org, MetricTables.MAX_TABLES));
        }
        return requireNonNullElse(metrics.putIfAbsent(name.copy(), metric), metric);
    }

    void admit(KnownMetric metric, long series) throws BadRecordException {
        if (!metric.admit(series, takePlace)) {
            throw new BadRecordException(
                    "it is a new series of %s, and organization %s has reached the limit of %s active series (ingester.max-active-series). %s"
                            .formatted(metric.name, org, maxSeries, largest.get()));
        }
    }

    private boolean takePlace() {
        return activeSeries.getAndUpdate(count -> count < maxSeries ? count + 1 : count) < maxSeries;
    }

    private String findLargest() {
        return metrics.values().stream()
                .max(Comparator.comparingInt(KnownMetric::activeSeries))
                .map(metric -> "The metric with the most is %s, with %s".formatted(metric.name, metric.activeSeries()))
                .orElse("");
    }

    Map<String, StreamSchema> ensure(Map<String, Set<String>> labelsByTable) {
        Map<String, StreamSchema> tables = catalog.metrics().ensure(org, labelsByTable);
        tableCount = catalog.metrics().count(org);
        return tables;
    }

    boolean isElected(String cluster, String replica) {
        Replica key = new Replica(cluster, replica);
        Boolean known = elected.getIfPresent(key);
        if (known == null) {
            known = catalog.metrics()
                    .elect(org, cluster, replica, replicaTimeout)
                    .equals(replica);
            elected.put(key, known);
        }
        return known;
    }

    /** Senders repeat their metadata, and may disagree on it. Each version is written once a period. */
    boolean isDescribed(long hash) {
        return described.contains(hash);
    }

    void describe(Map<Long, MetricTables.Family> families) {
        catalog.metrics().describe(org, families.values());
        if (described.size() > MetricTables.MAX_TABLES) {
            described.clear();
        }
        described.addAll(families.keySet());
    }
}
