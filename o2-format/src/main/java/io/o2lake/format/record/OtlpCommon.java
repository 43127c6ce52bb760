package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.protobuf.Descriptors.Descriptor;
import io.airlift.slice.Slice;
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
    static final MessageShape KEY_VALUE = MessageShape.of(KeyValue.getDescriptor());
    static final MessageShape ANY_VALUE = MessageShape.of(AnyValue.getDescriptor());
    static final MessageShape LIST = MessageShape.of(KeyValueList.getDescriptor());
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
    /** How many attributes the sender left out of each. */
    long resourceDropped;

    long scopeDropped;

    private final MessageReader in;

    OtlpCommon(MessageReader in) {
        this.in = in;
    }

    /** Reads an export request. {@code item} reads a log record, span or metric. */
    void readRequest(Signal signal, MessageReader.Step item) throws BadRecordException {
        readRequest(signal, () -> {}, () -> {}, item);
    }

    /** The first two steps are taken before each resource's and each scope's message, and leave the reader there. */
    void readRequest(
            Signal signal, MessageReader.Step beforeResource, MessageReader.Step beforeScope, MessageReader.Step item)
            throws BadRecordException {
        MessageReader.Step scopeItems = () -> {
            scope.clear();
            scopeDropped = 0;
            beforeScope.read();
            in.readHeadFirst(
                    signal.scopeItems(), HEAD, () -> scope.spoil("scope", in.attempt(this::readScope)), MEMBERS, item);
        };
        in.readEach(signal.request(), RESOURCES, () -> {
            resource.clear();
            resourceDropped = 0;
            beforeResource.read();
            in.readHeadFirst(
                    signal.resourceItems(),
                    HEAD,
                    () -> resource.spoil("resource", in.attempt(this::readResource)),
                    MEMBERS,
                    scopeItems);
        });
    }

    private void readResource() throws BadRecordException {
        in.enter(RESOURCE);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Resource.ATTRIBUTES_FIELD_NUMBER -> readAttribute(resource, null);
                case Resource.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> resourceDropped = in.integer();
                default -> in.skip();
            }
        }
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
                case InstrumentationScope.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> scopeDropped = in.integer();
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
                OtlpJson json = new OtlpJson(in);
                json.writeCollection(field, entry.depth);
                entry.setText(json.text());
            } else {
                readScalar(in, field, entry);
            }
        }
    }

    static void readScalar(MessageReader in, int field, Attributes.Entry entry) throws BadRecordException {
        switch (field) {
            case AnyValue.STRING_VALUE_FIELD_NUMBER -> entry.setText(in.text());
            case AnyValue.BOOL_VALUE_FIELD_NUMBER -> entry.setBoolean(in.bool());
            case AnyValue.INT_VALUE_FIELD_NUMBER -> entry.setInteger(in.integer());
            case AnyValue.DOUBLE_VALUE_FIELD_NUMBER -> entry.setDouble(in.fraction());
            case AnyValue.BYTES_VALUE_FIELD_NUMBER -> entry.setText(in.base64());
            default -> in.skip();
        }
    }
}
