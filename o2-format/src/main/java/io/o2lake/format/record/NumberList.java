package io.o2lake.format.record;

import com.google.protobuf.WireFormat;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** The values of a repeated field of numbers, which protobuf may pack into one. It is reused. */
final class NumberList {
    static final int MAX_SIZE = 10_000;

    private final LongArrayList numbers = new LongArrayList();

    void clear() {
        numbers.clear();
    }

    int size() {
        return numbers.size();
    }

    long integer(int index) {
        return numbers.getLong(index);
    }

    double fraction(int index) {
        return Double.longBitsToDouble(numbers.getLong(index));
    }

    double[] fractions() {
        return numbers.longStream().mapToDouble(Double::longBitsToDouble).toArray();
    }

    void readVarints(MessageReader in) throws BadRecordException {
        if (in instanceof ProtobufReader packed && packed.isDelimited()) {
            packed.readPacked(WireFormat.WIRETYPE_VARINT, () -> add(in.integer()));
        } else {
            add(in.integer());
        }
    }

    void readFixed(MessageReader in) throws BadRecordException {
        if (in instanceof ProtobufReader packed && packed.isDelimited()) {
            packed.readPacked(WireFormat.WIRETYPE_FIXED64, () -> add(in.integer()));
        } else {
            add(in.integer());
        }
    }

    void readFractions(MessageReader in) throws BadRecordException {
        if (in instanceof ProtobufReader) {
            readFixed(in);
        } else {
            add(Double.doubleToRawLongBits(in.fraction()));
        }
    }

    private void add(long number) throws BadRecordException {
        if (numbers.size() == MAX_SIZE) {
            throw new BadRecordException("it has more than the limit of 10,000 buckets or labels");
        }
        numbers.add(number);
    }
}
