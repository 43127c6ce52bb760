package io.o2lake.format.record;

import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.o2lake.format.column.Casts;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.common.v1.KeyValueList;
import java.util.function.UnaryOperator;

/** Writes OTLP's attributes and their values as JSON text, while it reads them. It can be reused. */
final class OtlpJson {
    private final MessageReader in;
    private final DynamicSliceOutput out = new DynamicSliceOutput(64);

    OtlpJson(MessageReader in) {
        this.in = in;
    }

    /** Valid until the next change. */
    Slice text() {
        return out.slice();
    }

    boolean isEmpty() {
        return out.size() == 0;
    }

    void clear() {
        out.reset();
    }

    /** Reads the array or map that is the given field of an {@code AnyValue}. */
    void writeCollection(int field, int depth) throws BadRecordException {
        if (depth >= JsonFlattener.MAX_NESTING) {
            throw JsonCursor.tooDeep();
        }
        boolean array = field == AnyValue.ARRAY_VALUE_FIELD_NUMBER;
        out.writeByte(array ? '[' : '{');
        int start = out.size();
        // An array's values have the same name and number as a map's.
        in.readEach(OtlpCommon.LIST, KeyValueList.VALUES_FIELD_NUMBER, () -> {
            if (out.size() > start) {
                out.writeByte(',');
            }
            if (array) {
                writeValue(depth + 1);
            } else {
                writeMember(depth + 1, UnaryOperator.identity());
            }
        });
        out.writeByte(array ? ']' : '}');
    }

    /** Reads a {@code KeyValue}. {@code naming} gives the member's name for its key. */
    void writeMember(int depth, UnaryOperator<Slice> naming) throws BadRecordException {
        Attributes.Entry key = new Attributes.Entry();
        int start = out.size();
        in.readHeadFirst(
                OtlpCommon.KEY_VALUE,
                KeyValue.KEY_FIELD_NUMBER,
                () -> key.setText(in.text()),
                KeyValue.VALUE_FIELD_NUMBER,
                () -> {
                    if (out.size() > start) {
                        throw new BadRecordException("an attribute has two values");
                    }
                    writeString(naming.apply(key.text));
                    out.writeByte(':');
                    writeValue(depth);
                });
        if (out.size() == start) {
            writeString(naming.apply(key.text));
            writeBare(":null");
        }
    }

    private void writeValue(int depth) throws BadRecordException {
        Attributes.Entry scalar = new Attributes.Entry();
        int start = out.size();
        in.enter(OtlpCommon.ANY_VALUE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (out.size() == start
                    && (field == AnyValue.KVLIST_VALUE_FIELD_NUMBER || field == AnyValue.ARRAY_VALUE_FIELD_NUMBER)) {
                writeCollection(field, depth);
            } else {
                OtlpCommon.readScalar(in, field, scalar);
            }
        }
        if (out.size() == start) {
            writeScalar(scalar);
        }
    }

    private void writeScalar(Attributes.Entry scalar) throws BadRecordException {
        double fraction = Double.longBitsToDouble(scalar.bits);
        switch (scalar.type) {
            case null -> writeBare("null");
            case VARCHAR -> writeString(scalar.text);
            case DOUBLE -> writeBare(Double.isFinite(fraction) ? Double.toString(fraction) : "\"" + fraction + '"');
            case BOOLEAN, BIGINT, WIDE_BIGINT -> writeBare(Casts.toText(scalar.type, scalar.bits));
        }
    }

    void writeString(Slice text) throws BadRecordException {
        out.writeByte('"');
        int plain = 0;
        for (int index = 0; index < text.length(); index++) {
            byte next = text.getByteUnchecked(index);
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                out.writeBytes(text, plain, index - plain);
                out.writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(next)));
                JsonFlattener.checkSize(out.size());
                plain = index + 1;
            }
        }
        out.writeBytes(text, plain, text.length() - plain);
        writeBare("\"");
    }

    /** For what is JSON already, in ASCII. */
    void writeBare(String text) throws BadRecordException {
        for (int index = 0; index < text.length(); index++) {
            out.writeByte(text.charAt(index));
        }
        JsonFlattener.checkSize(out.size());
    }

    void append(OtlpJson other) {
        out.writeBytes(other.text());
    }
}
