package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.OwnColumns;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads an OTLP export request for traces. */
public final class OtlpSpans {
    static final int TRACE_ID_BYTES = 16;
    static final int SPAN_ID_BYTES = 8;

    private static final OtlpCommon.Signal TRACES = OtlpCommon.Signal.of(ExportTraceServiceRequest.getDescriptor());
    private static final MessageShape SPAN = MessageShape.of(Span.getDescriptor());
    private static final MessageShape STATUS = MessageShape.of(Status.getDescriptor());
    private static final Map<String, Slice> NAMES =
            Maps.toMap(Sets.union(SpanColumns.TYPES.keySet(), Set.of(OwnColumns.TIMESTAMP)), Slices::utf8Slice);
    private static final Slice SERVICE_KEY = utf8Slice("service.name");
    private static final Slice CHILD_OF = utf8Slice("ChildOf");
    private static final List<Slice> STATUSES = List.of(utf8Slice("UNSET"), utf8Slice("OK"), utf8Slice("ERROR"));
    private static final List<Slice> KINDS = IntStream.rangeClosed(0, 5)
            .mapToObj(kind -> utf8Slice(Integer.toString(kind)))
            .toList();
    // A scope's name and version come before its attributes.
    private static final int SCOPE_FIELDS = 2;

    private final MessageReader in;
    private final String stream;
    private final Destinations destinations;
    private final OtlpCommon common;
    private final AttributeRows rows;
    private final AttributeLayouts layouts;
    private final SpanLists events;
    private final SpanLists links;
    private final Attributes own = new Attributes();
    private final Attributes shared = new Attributes();
    private final Attributes attributes = new Attributes();
    private final Attributes keys = new Attributes();
    private Slice service = Slices.EMPTY_SLICE;
    private Slice resourceSchemaUrl = Slices.EMPTY_SLICE;
    private Slice scopeSchemaUrl = Slices.EMPTY_SLICE;
    // Null until the first span of the resource or scope.
    private AttributeLayouts.@Nullable Layout resourceLayout;
    private AttributeLayouts.@Nullable Layout scopeLayout;

    private OtlpSpans(MessageReader in, String stream, Destinations destinations) {
        this.in = in;
        this.stream = stream;
        this.destinations = destinations;
        this.common = new OtlpCommon(in);
        this.rows = new AttributeRows(destinations);
        this.layouts = new AttributeLayouts(destinations);
        this.events = new SpanLists(in);
        this.links = new SpanLists(in);
        keys.countsTowardsSize = false;
    }

    public static void read(MessageReader in, String stream, Destinations destinations) {
        OtlpSpans spans = new OtlpSpans(in, stream, destinations);
        in.readBody(
                "OTLP traces request",
                () -> spans.common.readRequest(TRACES, spans::beforeResource, spans::beforeScope, spans::takeSpan));
    }

    private void beforeResource() throws BadRecordException {
        resourceLayout = null;
        resourceSchemaUrl = peekSchemaUrl(TRACES.resourceItems());
    }

    private void beforeScope() throws BadRecordException {
        scopeLayout = null;
        scopeSchemaUrl = peekSchemaUrl(TRACES.scopeItems());
    }

    /** It follows the spans that need it, and has the same number in both messages. */
    private Slice peekSchemaUrl(MessageShape shape) throws BadRecordException {
        MessageReader.Mark start = in.mark();
        Slice[] url = {Slices.EMPTY_SLICE};
        in.readEach(shape, ScopeSpans.SCHEMA_URL_FIELD_NUMBER, () -> url[0] = in.text());
        in.reset(start);
        return url[0];
    }

    private void takeSpan() throws BadRecordException {
        BadRecordException refusal = in.attempt(this::readSpan);
        if (refusal != null) {
            destinations.refuse(stream, Destinations.NO_LINE, refusal, 0);
        }
    }

    private void readSpan() throws BadRecordException {
        own.clear();
        attributes.clear();
        events.clear();
        links.clear();
        Slice traceId = Slices.EMPTY_SLICE;
        Slice spanId = Slices.EMPTY_SLICE;
        Slice parentId = Slices.EMPTY_SLICE;
        Slice name = Slices.EMPTY_SLICE;
        long kind = 0;
        long start = 0;
        long end = 0;
        Attributes.Entry time = add(own, OwnColumns.TIMESTAMP);
        Attributes.Entry flags = zero(SpanColumns.FLAGS);
        Attributes.Entry droppedAttributes = zero(SpanColumns.DROPPED_ATTRIBUTES);
        Attributes.Entry droppedEvents = zero(SpanColumns.DROPPED_EVENTS);
        Attributes.Entry droppedLinks = zero(SpanColumns.DROPPED_LINKS);
        Attributes.Entry state = add(own, SpanColumns.TRACE_STATE);
        Attributes.Entry statusCode = add(own, SpanColumns.STATUS_CODE);
        Attributes.Entry statusMessage = add(own, SpanColumns.STATUS_MESSAGE);
        in.enter(SPAN);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Span.TRACE_ID_FIELD_NUMBER -> traceId = in.id(TRACE_ID_BYTES);
                case Span.SPAN_ID_FIELD_NUMBER -> spanId = in.id(SPAN_ID_BYTES);
                case Span.PARENT_SPAN_ID_FIELD_NUMBER -> parentId = in.id(SPAN_ID_BYTES);
                case Span.TRACE_STATE_FIELD_NUMBER -> OtlpCommon.setUnlessEmpty(state, in.text());
                case Span.FLAGS_FIELD_NUMBER -> flags.setInteger(in.integer());
                case Span.NAME_FIELD_NUMBER -> name = in.text();
                case Span.KIND_FIELD_NUMBER -> kind = in.integer();
                case Span.START_TIME_UNIX_NANO_FIELD_NUMBER -> start = in.integer();
                case Span.END_TIME_UNIX_NANO_FIELD_NUMBER -> end = in.integer();
                case Span.ATTRIBUTES_FIELD_NUMBER -> common.readAttribute(attributes, null);
                case Span.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> droppedAttributes.setInteger(in.integer());
                case Span.EVENTS_FIELD_NUMBER -> events.readEvent();
                case Span.DROPPED_EVENTS_COUNT_FIELD_NUMBER -> droppedEvents.setInteger(in.integer());
                case Span.LINKS_FIELD_NUMBER -> links.readLink();
                case Span.DROPPED_LINKS_COUNT_FIELD_NUMBER -> droppedLinks.setInteger(in.integer());
                case Span.STATUS_FIELD_NUMBER -> readStatus(statusCode, statusMessage);
                default -> in.skip();
            }
        }
        addIds(traceId, spanId, parentId);
        addTimes(time, start, end);
        add(own, SpanColumns.OPERATION).setText(name);
        add(own, SpanColumns.KIND)
                .setText(kind >= 0 && kind < KINDS.size() ? KINDS.get((int) kind) : utf8Slice(Long.toString(kind)));
        boolean known = statusCode.type != null && statusCode.bits >= 0 && statusCode.bits < STATUSES.size();
        add(own, SpanColumns.STATUS).setText(STATUSES.get(known ? (int) statusCode.bits : 0));
        add(own, SpanColumns.EVENTS).setText(events.finish());
        add(own, SpanColumns.LINKS).setText(links.finish());
        addRow(kind);
    }

    private void readStatus(Attributes.Entry code, Attributes.Entry message) throws BadRecordException {
        code.setInteger(0);
        in.enter(STATUS);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case Status.CODE_FIELD_NUMBER -> code.setInteger(in.integer());
                case Status.MESSAGE_FIELD_NUMBER -> OtlpCommon.setUnlessEmpty(message, in.text());
                default -> in.skip();
            }
        }
    }

    private void addIds(Slice traceId, Slice spanId, Slice parentId) throws BadRecordException {
        if (!isSet(traceId, TRACE_ID_BYTES, "trace id") || !isSet(spanId, SPAN_ID_BYTES, "span id")) {
            throw new BadRecordException("its trace id or span id is missing, or all zeros");
        }
        add(own, SpanColumns.TRACE_ID).setText(traceId);
        add(own, SpanColumns.SPAN_ID).setText(spanId);
        if (isSet(parentId, SPAN_ID_BYTES, "parent span id")) {
            add(own, SpanColumns.PARENT_SPAN_ID).setText(parentId);
            add(own, SpanColumns.PARENT_TRACE_ID).setText(traceId);
            add(own, SpanColumns.REFERENCE_TYPE).setText(CHILD_OF);
        }
    }

    private static boolean isSet(Slice id, int bytes, String what) throws BadRecordException {
        boolean hex = true;
        int digits = 0;
        for (int index = 0; index < id.length(); index++) {
            byte digit = id.getByteUnchecked(index);
            hex &= HexFormat.isHexDigit(digit & 0xFF);
            digits |= digit ^ '0';
        }
        if (id.length() > 0 && (id.length() != 2 * bytes || !hex)) {
            throw new BadRecordException(
                    "its %s is not %s bytes, or in JSON %s hex digits".formatted(what, bytes, 2 * bytes));
        }
        return digits != 0;
    }

    private void addTimes(Attributes.Entry time, long start, long end) throws BadRecordException {
        if (start != 0) {
            time.setInteger(start);
        }
        add(own, SpanColumns.START_NANOS).setInteger(start);
        add(own, SpanColumns.END_NANOS).setInteger(end);
        add(own, SpanColumns.DURATION_MICROS).setInteger(start > 0 && end > start ? (end - start) / 1000 : 0);
    }

    private void addRow(long kind) throws BadRecordException {
        AttributeLayouts.Layout outer = scopeLayout == null ? startScope() : scopeLayout;
        common.resource.checkSound();
        common.scope.checkSound();
        AttributeLayouts.Layout layout = layouts.apply(AttributeOwner.SPAN, attributes, 0, outer);
        Peers.Peer peer = layout.peers().of(kind, attributes);
        if (peer != null) {
            add(own, SpanColumns.PEER_NAME).setText(peer.name());
            add(own, SpanColumns.PEER_TYPE).setText(peer.type());
            OtlpCommon.setUnlessEmpty(add(own, SpanColumns.PEER_SYSTEM), peer.system());
        }
        keys.clear();
        OtlpCommon.setUnlessEmpty(add(keys, SpanColumns.ATTRIBUTE_KEYS), layout.keys());
        rows.add(stream, own, shared, keys, common.resource, common.scope, attributes);
    }

    /** A fault here spoils the resource or scope, so that it is met once however many spans follow. */
    private AttributeLayouts.Layout startScope() throws BadRecordException {
        common.resource.checkSound();
        common.scope.checkSound();
        long arrivalMicros = destinations.builder(stream).arrivalMicros();
        AttributeLayouts.Layout resource = resourceLayout == null ? startResource() : resourceLayout;
        shared.clear();
        add(shared, SpanColumns.SERVICE).setText(service);
        add(shared, SpanColumns.ARRIVAL_MICROS).setInteger(arrivalMicros);
        addUnlessZero(SpanColumns.RESOURCE_DROPPED_ATTRIBUTES, common.resourceDropped);
        addUnlessZero(SpanColumns.SCOPE_DROPPED_ATTRIBUTES, common.scopeDropped);
        try {
            OtlpCommon.setUnlessEmpty(add(shared, SpanColumns.RESOURCE_SCHEMA_URL), resourceSchemaUrl);
            OtlpCommon.setUnlessEmpty(add(shared, SpanColumns.SCOPE_SCHEMA_URL), scopeSchemaUrl);
            scopeLayout = layouts.apply(AttributeOwner.SCOPE, common.scope, SCOPE_FIELDS, resource);
            return scopeLayout;
        } catch (BadRecordException e) {
            common.scope.spoil("scope", e);
            return AttributeLayouts.NONE;
        }
    }

    private AttributeLayouts.Layout startResource() {
        try {
            service = takeService();
            resourceLayout = layouts.apply(AttributeOwner.RESOURCE, common.resource, 0, AttributeLayouts.NONE);
            return resourceLayout;
        } catch (BadRecordException e) {
            common.resource.spoil("resource", e);
            return AttributeLayouts.NONE;
        }
    }

    /** It has a fixed column, and so is no longer an attribute. */
    private Slice takeService() throws BadRecordException {
        for (int index = 0; index < common.resource.size(); index++) {
            Attributes.Entry entry = common.resource.get(index);
            if (entry.parent == null && entry.type != null && entry.name.equals(SERVICE_KEY)) {
                entry.makeText();
                entry.type = null;
                return entry.text.length() > 0 ? entry.text : utf8Slice(stream);
            }
        }
        return utf8Slice(stream);
    }

    private void addUnlessZero(String column, long value) throws BadRecordException {
        if (value != 0) {
            add(shared, column).setInteger(value);
        }
    }

    private Attributes.Entry zero(String column) throws BadRecordException {
        Attributes.Entry entry = add(own, column);
        entry.setInteger(0);
        return entry;
    }

    private static Attributes.Entry add(Attributes target, String column) throws BadRecordException {
        return target.add(requireNonNull(NAMES.get(column)));
    }
}
