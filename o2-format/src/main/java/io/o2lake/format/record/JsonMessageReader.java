package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Protobuf's JSON form. Unknown and null members are passed over, and a number may be a string. */
final class JsonMessageReader extends MessageReader {
    private static final Slice TRUE = utf8Slice("true");
    private static final Slice FALSE = utf8Slice("false");
    private static final int MAX_NUMBER_LENGTH = 100;
    private static final int MAX_LONG_DIGITS = 19;

    private final JsonCursor json;
    private final int start;
    private MessageShape[] shapes = new MessageShape[16];
    // For each open message, the repeated field whose array is open in it, or END.
    private int[] arrays = new int[16];
    private int depth;
    private @Nullable EnumDescriptor enumValues;

    JsonMessageReader(Slice body) {
        this.json = new JsonCursor(body);
        this.start = body.byteArrayOffset();
    }

    /** For a value that has a form of its own in JSON. */
    JsonCursor cursor() {
        return json;
    }

    @Override
    void enter(MessageShape shape) throws BadRecordException {
        json.enterObject();
        if (++depth == shapes.length) {
            shapes = Arrays.copyOf(shapes, 2 * depth);
            arrays = Arrays.copyOf(arrays, 2 * depth);
        }
        shapes[depth] = shape;
        arrays[depth] = END;
    }

    @Override
    int next() throws BadRecordException {
        while (true) {
            if (arrays[depth] != END && json.nextElement()) {
                return arrays[depth];
            }
            arrays[depth] = END;
            if (!json.hasMember()) {
                depth--;
                return END;
            }
            MessageShape.Field field = shapes[depth].readName(json);
            if (field == null) {
                skip();
            } else if (!json.skipNull()) {
                enumValues = field.values();
                if (!field.repeated()) {
                    return field.number();
                }
                json.enterArray();
                arrays[depth] = field.number();
            }
        }
    }

    @Override
    Slice text() throws BadRecordException {
        return json.text();
    }

    @Override
    Slice base64() throws BadRecordException {
        return json.string();
    }

    /** OTLP asks for hex, but protobuf's own printers write base64. Anything else stays as it is. */
    @Override
    Slice id(int bytes) throws BadRecordException {
        Slice id = json.string();
        if (id.length() == 2 * bytes) {
            return SliceUtf8.toLowerCase(id);
        }
        try {
            Slice decoded = Slices.wrappedHeapBuffer(Base64.getDecoder().decode(id.toByteBuffer()));
            return decoded.length() == bytes ? ProtobufReader.hex(decoded) : id;
        } catch (IllegalArgumentException _) {
            return id;
        }
    }

    @Override
    long integer() throws BadRecordException {
        Slice text = number();
        long value = plainInteger(text);
        if (value >= 0) {
            return value;
        }
        String written = text.toStringUtf8();
        EnumValueDescriptor named = enumValues == null ? null : enumValues.findValueByName(written);
        try {
            return named != null ? named.getNumber() : new BigDecimal(written).longValueExact();
        } catch (NumberFormatException | ArithmeticException _) {
            throw misplaced(text, "an integer of 64 bits");
        }
    }

    /** The value of plain digits, or a negative number for any other text. */
    static long plainInteger(Slice text) {
        long value = text.length() == 0 || text.length() > MAX_LONG_DIGITS ? -1 : 0;
        for (int index = 0; index < text.length() && value >= 0; index++) {
            int digit = text.getByteUnchecked(index) - '0';
            value = digit < 0 || digit > 9 ? -1 : value * 10 + digit;
        }
        return value;
    }

    @Override
    double fraction() throws BadRecordException {
        Slice text = number();
        try {
            return NumberInput.parseDouble(text.toStringUtf8(), true);
        } catch (NumberFormatException _) {
            throw misplaced(text, "a number");
        }
    }

    private Slice number() throws BadRecordException {
        Slice text = json.text();
        if (text.length() > MAX_NUMBER_LENGTH) {
            throw misplaced(text, "a number");
        }
        return text;
    }

    @Override
    boolean bool() throws BadRecordException {
        Slice text = json.text();
        if (!text.equals(TRUE) && !text.equals(FALSE)) {
            throw misplaced(text, "true or false");
        }
        return text.equals(TRUE);
    }

    private static BadRecordException misplaced(Slice text, String expected) {
        return new BadRecordException("it has '%s' in place of %s"
                .formatted(text.slice(0, Math.min(text.length(), 40)).toStringUtf8(), expected));
    }

    @Override
    void skip() throws BadRecordException {
        json.skip(Integer.MAX_VALUE);
    }

    @Override
    Mark mark() {
        return new Mark(json.position(), depth, 0);
    }

    @Override
    void reset(Mark mark) {
        json.moveTo(mark.position());
        depth = mark.depth();
    }

    @Override
    boolean hasMore() {
        return json.hasMore();
    }

    @Override
    int offset() {
        return json.position() - start;
    }
}
