package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.o2lake.format.column.OwnColumns;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.logs.v1.LogRecord;

/** Reads an OTLP export request for logs. */
public final class OtlpLogs {
    private static final OtlpCommon.Signal LOGS = OtlpCommon.Signal.of(ExportLogsServiceRequest.getDescriptor());
    private static final MessageShape RECORD = MessageShape.of(LogRecord.getDescriptor());
    private static final Slice BODY = utf8Slice("body");
    private static final Slice TIME = utf8Slice(OwnColumns.TIMESTAMP);
    private static final Slice OBSERVED_TIME = utf8Slice("observed_time_unix_nano");
    private static final Slice SEVERITY = utf8Slice("severity");
    private static final Slice SEVERITY_NUMBER = utf8Slice("severity_number");
    private static final Slice TRACE_ID = utf8Slice("trace_id");
    private static final Slice SPAN_ID = utf8Slice("span_id");
    private static final Slice FLAGS = utf8Slice("flags");
    private static final Slice EVENT_NAME = utf8Slice("event_name");
    private static final Slice DROPPED = utf8Slice("dropped_attributes_count");
    private static final int TRACE_ID_BYTES = 16;
    private static final int SPAN_ID_BYTES = 8;

    private final MessageReader in;
    private final String stream;
    private final Destinations destinations;
    private final OtlpCommon common;
    private final AttributeRows rows;
    private final Attributes own = new Attributes();
    private final Attributes attributes = new Attributes();

    private OtlpLogs(MessageReader in, String stream, Destinations destinations) {
        this.in = in;
        this.stream = stream;
        this.destinations = destinations;
        this.common = new OtlpCommon(in);
        this.rows = new AttributeRows(destinations);
    }

    public static void read(MessageReader in, String stream, Destinations destinations) {
        OtlpLogs logs = new OtlpLogs(in, stream, destinations);
        in.readBody("OTLP logs request", () -> logs.common.readRequest(LOGS, logs::takeRecord));
    }

    private void takeRecord() throws BadRecordException {
        BadRecordException refusal = in.attempt(this::readRecord);
        if (refusal != null) {
            destinations.refuse(stream, Destinations.NO_LINE, refusal, 0);
        }
    }

    private void readRecord() throws BadRecordException {
        own.clear();
        attributes.clear();
        long time = 0;
        long observedTime = 0;
        long severityNumber = 0;
        long dropped = 0;
        Attributes.Entry severity = own.add(SEVERITY);
        in.enter(RECORD);
        for (int field = in.next(); field != MessageReader.END; field = in.next()) {
            switch (field) {
                case LogRecord.TIME_UNIX_NANO_FIELD_NUMBER -> time = in.integer();
                case LogRecord.OBSERVED_TIME_UNIX_NANO_FIELD_NUMBER -> observedTime = in.integer();
                case LogRecord.SEVERITY_NUMBER_FIELD_NUMBER -> severityNumber = in.integer();
                case LogRecord.SEVERITY_TEXT_FIELD_NUMBER -> OtlpCommon.setUnlessEmpty(severity, in.text());
                case LogRecord.BODY_FIELD_NUMBER -> readBody();
                case LogRecord.ATTRIBUTES_FIELD_NUMBER -> common.readAttribute(attributes, null);
                case LogRecord.DROPPED_ATTRIBUTES_COUNT_FIELD_NUMBER -> dropped = in.integer();
                case LogRecord.FLAGS_FIELD_NUMBER -> addUnlessZero(FLAGS, in.integer());
                case LogRecord.TRACE_ID_FIELD_NUMBER -> addId(TRACE_ID, in.id(TRACE_ID_BYTES));
                case LogRecord.SPAN_ID_FIELD_NUMBER -> addId(SPAN_ID, in.id(SPAN_ID_BYTES));
                case LogRecord.EVENT_NAME_FIELD_NUMBER -> OtlpCommon.setUnlessEmpty(own.add(EVENT_NAME), in.text());
                default -> in.skip();
            }
        }
        if (severity.type == null && severityNumber != 0) {
            severity.setInteger(severityNumber);
            severity.makeText();
        }
        addUnlessZero(SEVERITY_NUMBER, severityNumber);
        addUnlessZero(TIME, time == 0 ? observedTime : time);
        addUnlessZero(OBSERVED_TIME, observedTime);
        own.add(DROPPED).setInteger(dropped);
        rows.add(stream, own, common.resource, common.scope, attributes);
    }

    private void readBody() throws BadRecordException {
        Attributes.Entry body = own.add(BODY);
        common.readValue(own, body);
        body.makeText();
    }

    private void addUnlessZero(Slice name, long value) throws BadRecordException {
        if (value != 0) {
            own.add(name).setInteger(value);
        }
    }

    /** An id of zeros means none. */
    private void addId(Slice name, Slice id) throws BadRecordException {
        for (int index = 0; index < id.length(); index++) {
            if (id.getByte(index) != '0') {
                own.add(name).setText(id);
                return;
            }
        }
    }
}
