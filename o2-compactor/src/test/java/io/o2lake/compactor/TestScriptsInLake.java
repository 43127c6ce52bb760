package io.o2lake.compactor;

import static com.google.protobuf.CodedOutputStream.encodeZigZag32;
import static io.o2lake.ingester.WriteRequest.field;
import static io.o2lake.ingester.WriteRequest.fraction;
import static io.o2lake.ingester.WriteRequest.integer;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.airlift.slice.Slices;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.format.record.RemoteWriteSamples;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.http.MemoryBudget;
import io.o2lake.ingester.Intake;
import io.o2lake.ingester.WriteRequest;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.metrics.MetricsSnapshot;
import io.o2lake.promql.Result;
import io.o2lake.promql.script.ScriptStorage;
import io.o2lake.promql.script.Scripts;
import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import io.o2lake.promql.series.Samples;
import io.o2lake.promql.series.SeriesSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** PromQL's test scripts, with their samples sent by remote write and read from the lake. */
final class TestScriptsInLake extends CompactedLake {
    private static final int V1_SAMPLES = 2;
    private static final int V1_HISTOGRAMS = 4;

    @BeforeEach
    void keepSamplesSinceTheEpoch() {
        catalog.lake().setDefaultRetention(StreamSettings.MAX_RETENTION_DAYS);
    }

    @Test
    void testOwnScripts() throws IOException {
        Scripts.assertAllPass(Scripts.own(), new LakeStorage("fresh", false));
        Scripts.assertAllPass(Scripts.own(), new LakeStorage("merged", true));
    }

    @Test
    void testOutsideScriptsOnFiles() throws IOException {
        Scripts.assertAllPass(Scripts.outside(), new LakeStorage("merged", true));
    }

    /** It clears itself by going on to another organization. */
    private final class LakeStorage implements ScriptStorage {
        private final String prefix;
        private final boolean publishes;
        private int cleared;

        LakeStorage(String prefix, boolean publishes) {
            this.prefix = prefix;
            this.publishes = publishes;
        }

        @Override
        public void load(List<Result.Series> loaded) {
            WriteRequest request = new WriteRequest();
            for (Result.Series series : loaded) {
                Samples samples = series.samples();
                request.add(
                        series.labels().toMap(),
                        IntStream.range(0, samples.size())
                                .mapToObj(index -> encode(samples, index))
                                .toArray(byte[][]::new));
            }
            try (MemoryBudget.Account account = lake.ingester().newAccount()) {
                Intake.Result result = lake.ingester()
                        .submit(intake -> intake.ingest(
                                table -> new StreamName(prefix + cleared, StreamType.METRICS, table),
                                destinations -> RemoteWriteSamples.read(
                                        Slices.wrappedBuffer(request.bytes()), false, destinations),
                                account))
                        .join();
                assertThat(result.refusals().described()).isEmpty();
                if (publishes) {
                    lake.flush();
                    compactor.compactAll();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public SeriesSource source() {
            return new LakeSeries(lake.lake(), lake, MetricsSnapshot.take(catalog, prefix + cleared), _ -> true, false);
        }

        @Override
        public void clear() {
            cleared++;
        }

        @Override
        public boolean keepsStartTimes() {
            return false;
        }

        @Override
        public boolean isQuick() {
            return false;
        }
    }

    private static byte[] encode(Samples samples, int index) {
        Histogram histogram = samples.histogram(index);
        if (histogram == null) {
            return field(V1_SAMPLES, WriteRequest.sample(samples.times()[index], samples.values()[index]));
        }
        return field(
                V1_HISTOGRAMS,
                fraction(2, histogram.count()),
                fraction(3, histogram.sum()),
                integer(4, encodeZigZag32(histogram.schema())),
                fraction(5, histogram.zeroThreshold()),
                fraction(7, histogram.zeroCount()),
                spans(8, histogram.negative().indexes()),
                fractions(10, histogram.negative().counts()),
                spans(11, histogram.positive().indexes()),
                fractions(13, histogram.positive().counts()),
                integer(
                        14,
                        List.of(ResetHint.UNKNOWN, ResetHint.RESET, ResetHint.NOT_RESET, ResetHint.GAUGE)
                                .indexOf(histogram.hint())),
                integer(15, samples.times()[index]),
                fractions(16, histogram.customBounds()));
    }

    /** A span for each bucket. */
    private static byte[] spans(int number, int[] indexes) {
        return Bytes.concat(IntStream.range(0, indexes.length)
                .mapToObj(i -> field(
                        number,
                        integer(1, encodeZigZag32(i == 0 ? indexes[0] : indexes[i] - indexes[i - 1] - 1)),
                        integer(2, 1)))
                .toArray(byte[][]::new));
    }

    private static byte[] fractions(int number, double[] values) {
        ByteBuffer packed = ByteBuffer.allocate(Double.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        packed.asDoubleBuffer().put(values);
        return field(number, packed.array());
    }
}
