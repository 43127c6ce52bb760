package io.o2lake.format.record;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.Base64;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BitUtil;

/** Protobuf's binary form. The library's reader can neither go back nor give text without a copy. */
final class ProtobufReader extends MessageReader {
    /** The outermost message has no length before it. */
    private static final int WHOLE_BODY = -1;

    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

    private final byte[] bytes;
    private final int start;
    private int[] ends = new int[16];
    private int depth;
    private int position;
    private int wireType = WHOLE_BODY;

    ProtobufReader(Slice body) {
        this.bytes = body.byteArray();
        this.start = body.byteArrayOffset();
        this.position = start;
        this.ends[0] = start + body.length();
    }

    /** For messages that each follow their length. */
    static ProtobufReader ofDelimited(Slice body) {
        ProtobufReader reader = new ProtobufReader(body);
        reader.wireType = WIRETYPE_LENGTH_DELIMITED;
        return reader;
    }

    @Override
    void enter(MessageShape shape) throws BadRecordException {
        enter();
    }

    void enter() throws BadRecordException {
        int length = wireType == WHOLE_BODY ? ends[0] - position : length();
        ends = ArrayUtil.grow(ends, depth + 2);
        ends[++depth] = position + length;
    }

    boolean isDelimited() {
        return wireType == WIRETYPE_LENGTH_DELIMITED;
    }

    /** Reads the numbers that are packed into the value. */
    void readPacked(int numberType, Step number) throws BadRecordException {
        enter();
        for (wireType = numberType; position < ends[depth]; ) {
            number.read();
        }
        depth--;
    }

    @Override
    int next() throws BadRecordException {
        if (position == ends[depth]) {
            depth--;
            wireType = WIRETYPE_LENGTH_DELIMITED;
            return END;
        }
        long tag = varint();
        if (tag >>> 3 == 0 || tag >>> Integer.SIZE != 0) {
            throw notProtobuf();
        }
        wireType = (int) tag & 7;
        return (int) (tag >>> 3);
    }

    @Override
    Slice text() throws BadRecordException {
        int length = length();
        return Slices.wrappedBuffer(bytes, pass(length), length);
    }

    @Override
    Slice base64() throws BadRecordException {
        Slice value = text();
        JsonFlattener.checkSize(value.length());
        return Slices.wrappedHeapBuffer(Base64.getEncoder().encode(value.toByteBuffer()));
    }

    @Override
    Slice id(int expectedBytes) throws BadRecordException {
        Slice id = text();
        JsonFlattener.checkSize(id.length());
        return hex(id);
    }

    static Slice hex(Slice value) {
        byte[] digits = new byte[2 * value.length()];
        for (int index = 0; index < value.length(); index++) {
            byte next = value.getByteUnchecked(index);
            digits[2 * index] = HEX[(next >> 4) & 0xF];
            digits[2 * index + 1] = HEX[next & 0xF];
        }
        return Slices.wrappedBuffer(digits);
    }

    @Override
    long integer() throws BadRecordException {
        return switch (wireType) {
            case WIRETYPE_VARINT -> varint();
            case WIRETYPE_FIXED64 -> (long) BitUtil.VH_LE_LONG.get(bytes, pass(Long.BYTES));
            case WIRETYPE_FIXED32 -> Integer.toUnsignedLong((int) BitUtil.VH_LE_INT.get(bytes, pass(Integer.BYTES)));
            default -> throw notProtobuf();
        };
    }

    @Override
    double fraction() throws BadRecordException {
        expect(WIRETYPE_FIXED64);
        return Double.longBitsToDouble(integer());
    }

    @Override
    boolean bool() throws BadRecordException {
        return integer() != 0;
    }

    @Override
    void skip() throws BadRecordException {
        if (wireType == WIRETYPE_LENGTH_DELIMITED) {
            pass(length());
        } else {
            integer();
        }
    }

    @Override
    Mark mark() {
        return new Mark(position, depth, wireType);
    }

    @Override
    void reset(Mark mark) {
        position = mark.position();
        depth = mark.depth();
        wireType = mark.wireType();
    }

    @Override
    boolean hasMore() {
        return position < ends[0];
    }

    @Override
    int offset() {
        return position - start;
    }

    private int length() throws BadRecordException {
        expect(WIRETYPE_LENGTH_DELIMITED);
        long length = varint();
        if (length < 0 || length > ends[depth] - position) {
            throw JsonCursor.cutOff();
        }
        return (int) length;
    }

    private long varint() throws BadRecordException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[pass(1)];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw notProtobuf();
    }

    /** Returns where the bytes that it passes start. */
    private int pass(int count) throws BadRecordException {
        if (count > ends[depth] - position) {
            throw JsonCursor.cutOff();
        }
        position += count;
        return position - count;
    }

    private void expect(int expected) throws BadRecordException {
        if (wireType != expected) {
            throw notProtobuf();
        }
    }

    private static BadRecordException notProtobuf() {
        return new BadRecordException("it is not protobuf of this protocol");
    }
}
