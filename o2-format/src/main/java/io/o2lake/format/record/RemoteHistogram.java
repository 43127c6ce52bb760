package io.o2lake.format.record;

import io.airlift.slice.Slices;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.SampleList;
import io.o2lake.format.samples.StoredHistogram;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.apache.lucene.util.BitUtil;

/** Reads remote write's native histogram, which is the same message in both versions. It is reused. */
final class RemoteHistogram {
    private static final int COUNT = 1;
    private static final int FLOAT_COUNT = 2;
    private static final int SUM = 3;
    private static final int SCHEMA = 4;
    private static final int ZERO_THRESHOLD = 5;
    private static final int ZERO_COUNT = 6;
    private static final int FLOAT_ZERO_COUNT = 7;
    private static final int NEGATIVE_SPANS = 8;
    private static final int NEGATIVE_DELTAS = 9;
    private static final int NEGATIVE_COUNTS = 10;
    private static final int POSITIVE_SPANS = 11;
    private static final int POSITIVE_DELTAS = 12;
    private static final int POSITIVE_COUNTS = 13;
    private static final int RESET_HINT = 14;
    private static final int TIMESTAMP = 15;
    private static final int CUSTOM_VALUES = 16;
    private static final int SPAN_OFFSET = 1;
    private static final int SPAN_LENGTH = 2;

    private final ProtobufReader in;
    private final Side positive = new Side();
    private final Side negative = new Side();
    private final NumberList bounds = new NumberList();

    RemoteHistogram(ProtobufReader in) {
        this.in = in;
    }

    void readInto(SeriesWriter series) throws BadRecordException {
        positive.clear();
        negative.clear();
        bounds.clear();
        double count = 0;
        double sum = 0;
        double zeroThreshold = 0;
        double zeroCount = 0;
        int schema = 0;
        int hint = 0;
        long time = 0;
        in.enter();
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case COUNT -> count = (double) in.integer();
                case FLOAT_COUNT -> count = in.fraction();
                case SUM -> sum = in.fraction();
                case SCHEMA -> schema = BitUtil.zigZagDecode((int) in.integer());
                case ZERO_THRESHOLD -> zeroThreshold = in.fraction();
                case ZERO_COUNT -> zeroCount = (double) in.integer();
                case FLOAT_ZERO_COUNT -> zeroCount = in.fraction();
                case NEGATIVE_SPANS -> negative.readSpan();
                case NEGATIVE_DELTAS -> negative.deltas.readVarints(in);
                case NEGATIVE_COUNTS -> negative.counts.readFractions(in);
                case POSITIVE_SPANS -> positive.readSpan();
                case POSITIVE_DELTAS -> positive.deltas.readVarints(in);
                case POSITIVE_COUNTS -> positive.counts.readFractions(in);
                case RESET_HINT -> hint = (int) in.integer();
                case TIMESTAMP -> time = in.integer();
                case CUSTOM_VALUES -> bounds.readFractions(in);
                default -> in.skip();
            }
        }
        if (SampleList.isStale(sum)) {
            series.add(time, sum);
            return;
        }
        StoredHistogram histogram = new StoredHistogram(
                hint,
                schema,
                count,
                sum,
                zeroThreshold,
                zeroCount,
                positive.buckets(),
                negative.buckets(),
                bounds.fractions());
        series.add(SampleKind.HISTOGRAM, time, count, histogram.checked().encode(Slices.EMPTY_SLICE));
    }

    private final class Side {
        final NumberList deltas = new NumberList();
        final NumberList counts = new NumberList();
        private final IntArrayList indexes = new IntArrayList();
        private int nextIndex;

        void clear() {
            deltas.clear();
            counts.clear();
            indexes.clear();
            nextIndex = 0;
        }

        void readSpan() throws BadRecordException {
            long length = 0;
            in.enter();
            for (int field = in.next(); field != MessageReader.END; field = in.next()) {
                switch (field) {
                    case SPAN_OFFSET -> nextIndex += BitUtil.zigZagDecode((int) in.integer());
                    case SPAN_LENGTH -> length = in.integer();
                    default -> in.skip();
                }
            }
            if (length < 0 || length > NumberList.MAX_SIZE - indexes.size()) {
                throw new BadRecordException("its histogram has more than the limit of 10,000 buckets");
            }
            for (; length > 0; length--) {
                indexes.add(nextIndex++);
            }
        }

        StoredHistogram.Side buckets() {
            double[] own = counts.size() > 0 ? counts.fractions() : new double[deltas.size()];
            long count = 0;
            for (int bucket = 0; counts.size() == 0 && bucket < own.length; bucket++) {
                count += BitUtil.zigZagDecode(deltas.integer(bucket));
                own[bucket] = (double) count;
            }
            return new StoredHistogram.Side(indexes.toIntArray(), own);
        }
    }
}
