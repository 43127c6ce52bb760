package io.o2lake.bench.data;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.bench.data.Slots.Draw;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Seeded logs in time order. No two records share a time, so "the newest 100" has one answer. Thread-safe. */
public final class Dataset {
    public static final Duration SPAN = Duration.ofHours(4);

    private static final long SPAN_MICROS = SPAN.toMillis() * 1000;
    private static final long MIN_RECORDS = 1_000;
    private static final long MAX_RECORDS = 5_000_000_000L;
    private static final int RARE_RECORDS = 50;
    private static final double TRACED_SHARE = 0.4;
    private static final int RECORDS_PER_TRACE_GROUP = 128;
    private static final int TRACES_PER_GROUP = 16;
    private static final int MAX_DURATION_MILLIS = 30_000;
    private static final int[] SUCCESSES = {200, 200, 200, 200, 200, 200, 200, 201, 204, 304};
    private static final int[] CLIENT_ERRORS = {400, 401, 403, 404, 404, 429};
    private static final int[] SERVER_ERRORS = {500, 502, 503, 504};

    private final long records;
    private final Instant start;
    private final long recordSeed;
    private final long traceSeed;
    private final Weighted<Pod> pods;
    private final Templates templates;

    public Dataset(long seed, long records, Instant end, @Nullable Path textFolder) throws IOException {
        checkArgument(
                records >= MIN_RECORDS && records <= MAX_RECORDS,
                "the record count must be from %s to %s",
                MIN_RECORDS,
                MAX_RECORDS);
        RandomGenerator random = new SplittableRandom(seed);
        this.records = records;
        this.start = end.truncatedTo(ChronoUnit.MILLIS).minus(SPAN);
        this.recordSeed = random.nextLong();
        this.traceSeed = random.nextLong();
        this.pods = Cluster.pods(random);
        this.templates = new Templates(textFolder);
    }

    public long records() {
        return records;
    }

    public Instant start() {
        return start;
    }

    public Instant end() {
        return start.plus(SPAN);
    }

    public LogRecord record(long index) {
        RandomGenerator random = randomFor(recordSeed + index);
        Pod pod = pods.pick(random);
        Template template = isRare(index) ? templates.pickRare(random) : templates.pick(pod.service(), random);
        Draw draw = new Draw(random, status(template.level(), random), durationMillis(pod.service(), random));
        boolean traced = random.nextDouble() < TRACED_SHARE;
        return new LogRecord(
                start.plus(random.nextLong(earliestMicros(index), earliestMicros(index + 1)), ChronoUnit.MICROS),
                template.level(),
                pod,
                traced ? traceId(index, random) : null,
                traced ? Slots.hex(random, 16) : null,
                template.hasStatus() ? draw.status() : null,
                template.hasDuration() ? draw.durationMillis() : null,
                template.fill(draw));
    }

    private boolean isRare(long index) {
        long stride = records / RARE_RECORDS;
        return index % stride == stride / 2;
    }

    /** Traffic rises evenly, to twice its first rate. */
    private long earliestMicros(long index) {
        return (long) (SPAN_MICROS * (Math.sqrt(1 + 3.0 * index / records) - 1));
    }

    /** A trace has a few records, from different pods, close together in time. */
    private String traceId(long index, RandomGenerator random) {
        long trace = index / RECORDS_PER_TRACE_GROUP * TRACES_PER_GROUP + random.nextInt(TRACES_PER_GROUP);
        return Slots.hex(randomFor(traceSeed + trace), 32);
    }

    private static int status(String level, RandomGenerator random) {
        int[] choices = switch (level) {
            case "error" -> SERVER_ERRORS;
            case "warn" -> CLIENT_ERRORS;
            default -> SUCCESSES;
        };
        return choices[random.nextInt(choices.length)];
    }

    /** Log-normal, like real latencies. */
    private static int durationMillis(Service service, RandomGenerator random) {
        return (int) Math.min(MAX_DURATION_MILLIS, service.typicalMillis() * StrictMath.exp(random.nextGaussian()));
    }

    /** Mixed once more, so that neighbouring keys give unrelated sequences. */
    private static RandomGenerator randomFor(long key) {
        return new SplittableRandom(new SplittableRandom(key).nextLong());
    }
}
