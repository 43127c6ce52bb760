package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;
import static io.o2lake.format.column.ColumnType.BIGINT;
import static io.o2lake.format.column.ColumnType.DOUBLE;
import static io.o2lake.format.column.ColumnType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.protobuf.Descriptors.Descriptor;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.o2lake.format.column.Casts;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.common.v1.KeyValueList;
import io.opentelemetry.proto.resource.v1.Resource;
import org.jspecify.annotations.Nullable;

/** Reads what OTLP's logs, traces and metrics have in common: resources, scopes, attributes and their values. */
final class OtlpCommon {
    private static final MessageShape RESOURCE = MessageShape.of(Resource.getDescriptor());
    private static final MessageShape SCOPE = MessageShape.of(InstrumentationScope.getDescriptor());
    private static final MessageShape KEY_VALUE = MessageShape.of(KeyValue.getDescriptor());
    private static final MessageShape ANY_VALUE = MessageShape.of(AnyValue.getDescriptor());
    private static final MessageShape LIST = MessageShape.of(KeyValueList.getDescriptor());
    // The export request of every signal has these fields, at these numbers.
    private static final int RESOURCES = 1;
    private static final int HEAD = 1;
    private static final int MEMBERS = 2;
    private static final Slice SCOPE_NAME = utf8Slice("instrumentation_library_name");
    private static final Slice SCOPE_VERSION = utf8Slice("instrumentation_library_version");

    /** The three messages that a signal's items are nested in. */
    record Signal(MessageShape request, MessageShape resourceItems, MessageShape scopeItems) {
        static Signal of(Descriptor request) {
            Descriptor resourceItems = request.findFieldByNumber(RESOURCES).getMessageType();
            Descriptor scopeItems = resourceItems.findFieldByNumber(MEMBERS).getMessageType();
            return new Signal(MessageShape.of(request), MessageShape.of(resourceItems), MessageShape.of(scopeItems));
        }
    }

    /** Those of the current item. */
    final Attributes resource = new Attributes();

    final Attributes scope = new Attributes();

    private final MessageReader in;

    OtlpCommon(MessageReader in) {
        this.in = in;
    }

    /** Reads an export request. {@code item} reads a log record, span or metric. */
    void readRequest(Signal signal, MessageReader.Step item) throws BadRecordException {
        MessageReader.Step scopeItems = () -> {
            scope.clear();
            in.readHeadFirst(
                    signal.scopeItems(), HEAD, () -> scope.spoil("scope", in.attempt(this::readScope)), MEMBERS, item);
        };
        in.readEach(signal.request(), RESOURCES, () -> {
            resource.clear();
            in.readHeadFirst(
                    signal.resourceItems(),
                    HEAD,
                    () -> resource.spoil("resource", in.attempt(this::readResource)),
                    MEMBERS,
                    scopeItems);
        });
    }

    private void readResource() throws BadRecordException {
        in.readEach(RESOURCE, Resource.ATTRIBUTES_FIELD_NUMBER, () -> readAttribute(resource, null));
    }

    private void readScope() throws BadRecordException {
        Attributes.Entry name = scope.add(SCOPE_NAME);
        Attributes.Entry version = scope.add(SCOPE_VERSION);
        in.enter(SCOPE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case InstrumentationScope.NAME_FIELD_NUMBER -> setUnlessEmpty(name, in.text());
                case InstrumentationScope.VERSION_FIELD_NUMBER -> setUnlessEmpty(version, in.text());
                case InstrumentationScope.ATTRIBUTES_FIELD_NUMBER -> readAttribute(scope, null);
                default -> in.skip();
            }
        }
    }

    /** Protobuf does not tell an empty string from none. */
    static void setUnlessEmpty(Attributes.Entry entry, Slice text) throws BadRecordException {
        if (text.length() > 0) {
            entry.setText(text);
        }
    }

    /** Reads a {@code KeyValue}. */
    void readAttribute(Attributes target, Attributes.@Nullable Entry parent) throws BadRecordException {
        Attributes.Entry entry = target.addWithin(parent);
        in.enter(KEY_VALUE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case KeyValue.KEY_FIELD_NUMBER -> entry.setName(in.text());
                case KeyValue.VALUE_FIELD_NUMBER -> readValue(target, entry);
                default -> in.skip();
            }
        }
    }

    /** Reads an {@code AnyValue}. A map's members become entries of their own. */
    void readValue(Attributes target, Attributes.Entry entry) throws BadRecordException {
        in.enter(ANY_VALUE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            if (field == AnyValue.KVLIST_VALUE_FIELD_NUMBER && entry.depth < JsonFlattener.FLATTENED_LEVELS) {
                in.readEach(LIST, KeyValueList.VALUES_FIELD_NUMBER, () -> readAttribute(target, entry));
            } else if (field == AnyValue.KVLIST_VALUE_FIELD_NUMBER || field == AnyValue.ARRAY_VALUE_FIELD_NUMBER) {
                entry.setText(new JsonText().of(field, entry.depth));
            } else {
                readScalar(field, entry);
            }
        }
    }

    private void readScalar(int field, Attributes.Entry entry) throws BadRecordException {
        switch (field) {
            case AnyValue.STRING_VALUE_FIELD_NUMBER -> entry.setText(in.text());
            case AnyValue.BOOL_VALUE_FIELD_NUMBER -> entry.setBoolean(in.bool());
            case AnyValue.INT_VALUE_FIELD_NUMBER -> entry.setInteger(in.integer());
            case AnyValue.DOUBLE_VALUE_FIELD_NUMBER -> entry.setDouble(in.fraction());
            case AnyValue.BYTES_VALUE_FIELD_NUMBER -> entry.setText(in.base64());
            default -> in.skip();
        }
    }

    /** Writes an array or a map as JSON. */
    private final class JsonText {
        private final DynamicSliceOutput out = new DynamicSliceOutput(64);

        Slice of(int field, int depth) throws BadRecordException {
            writeCollection(field, depth);
            return out.slice();
        }

        private void writeCollection(int field, int depth) throws BadRecordException {
            if (depth >= JsonFlattener.MAX_NESTING) {
                throw JsonCursor.tooDeep();
            }
            boolean array = field == AnyValue.ARRAY_VALUE_FIELD_NUMBER;
            out.writeByte(array ? '[' : '{');
            int start = out.size();
            // An array's values have the same name and number as a map's.
            in.readEach(LIST, KeyValueList.VALUES_FIELD_NUMBER, () -> {
                if (out.size() > start) {
                    out.writeByte(',');
                }
                if (array) {
                    writeValue(depth + 1);
                } else {
                    writeMember(depth + 1);
                }
                JsonFlattener.checkSize(out.size());
            });
            out.writeByte(array ? ']' : '}');
        }

        private void writeMember(int depth) throws BadRecordException {
            Attributes.Entry key = new Attributes.Entry();
            int start = out.size();
            in.readHeadFirst(
                    KEY_VALUE,
                    KeyValue.KEY_FIELD_NUMBER,
                    () -> key.setText(in.text()),
                    KeyValue.VALUE_FIELD_NUMBER,
                    () -> {
                        if (out.size() > start) {
                            throw new BadRecordException("an attribute has two values");
                        }
                        writeString(key.text);
                        out.writeByte(':');
                        writeValue(depth);
                    });
            if (out.size() == start) {
                writeString(key.text);
                writeBare(":null");
            }
        }

        private void writeValue(int depth) throws BadRecordException {
            Attributes.Entry scalar = new Attributes.Entry();
            int start = out.size();
            in.enter(ANY_VALUE);
            for (int field = in.next(); field != MessageReader.END; field = in.next()) {
                if (out.size() == start
                        && (field == AnyValue.KVLIST_VALUE_FIELD_NUMBER
                                || field == AnyValue.ARRAY_VALUE_FIELD_NUMBER)) {
                    writeCollection(field, depth);
                } else {
                    readScalar(field, scalar);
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

        private void writeString(Slice text) throws BadRecordException {
            out.writeByte('"');
            for (int index = 0; index < text.length(); index++) {
                byte next = text.getByteUnchecked(index);
                if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                    out.writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(next)));
                    JsonFlattener.checkSize(out.size());
                } else {
                    out.writeByte(next);
                }
            }
            out.writeByte('"');
        }

        private void writeBare(String text) {
            out.writeBytes(text.getBytes(UTF_8));
        }
    }
}
