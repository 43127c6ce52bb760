package io.o2lake.format.record;

import io.airlift.slice.Slice;
import io.o2lake.format.column.OwnColumns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one span's fixed columns. It is reused, and what a resource's or scope's spans share stays set. */
@SuppressWarnings("EnumOrdinal")
final class SpanFields implements AttributeRows.Own {
    enum Field {
        TIME(OwnColumns.TIMESTAMP),
        TRACE_ID(SpanColumns.TRACE_ID),
        SPAN_ID(SpanColumns.SPAN_ID),
        PARENT_SPAN_ID(SpanColumns.PARENT_SPAN_ID),
        PARENT_TRACE_ID(SpanColumns.PARENT_TRACE_ID),
        REFERENCE_TYPE(SpanColumns.REFERENCE_TYPE),
        OPERATION(SpanColumns.OPERATION),
        KIND(SpanColumns.KIND),
        STATUS(SpanColumns.STATUS),
        STATUS_CODE(SpanColumns.STATUS_CODE),
        STATUS_MESSAGE(SpanColumns.STATUS_MESSAGE),
        START_NANOS(SpanColumns.START_NANOS),
        END_NANOS(SpanColumns.END_NANOS),
        DURATION_MICROS(SpanColumns.DURATION_MICROS),
        FLAGS(SpanColumns.FLAGS),
        TRACE_STATE(SpanColumns.TRACE_STATE),
        EVENTS(SpanColumns.EVENTS),
        LINKS(SpanColumns.LINKS),
        DROPPED_ATTRIBUTES(SpanColumns.DROPPED_ATTRIBUTES),
        DROPPED_EVENTS(SpanColumns.DROPPED_EVENTS),
        DROPPED_LINKS(SpanColumns.DROPPED_LINKS),
        PEER_NAME(SpanColumns.PEER_NAME),
        PEER_TYPE(SpanColumns.PEER_TYPE),
        PEER_SYSTEM(SpanColumns.PEER_SYSTEM),
        ATTRIBUTE_KEYS(SpanColumns.ATTRIBUTE_KEYS),
        // From here on they are shared.
        SERVICE(SpanColumns.SERVICE),
        ARRIVAL_MICROS(SpanColumns.ARRIVAL_MICROS),
        SCOPE_SCHEMA_URL(SpanColumns.SCOPE_SCHEMA_URL),
        SCOPE_DROPPED_ATTRIBUTES(SpanColumns.SCOPE_DROPPED_ATTRIBUTES),
        RESOURCE_SCHEMA_URL(SpanColumns.RESOURCE_SCHEMA_URL),
        RESOURCE_DROPPED_ATTRIBUTES(SpanColumns.RESOURCE_DROPPED_ATTRIBUTES);

        private final String column;

        Field(String column) {
            this.column = column;
        }
    }

    private static final Field[] FIELDS = Field.values();
    private static final long SHARED = -1L << Field.SERVICE.ordinal();

    private final Slice[] texts = new Slice[FIELDS.length];
    private final long[] numbers = new long[FIELDS.length];
    private final Key[] keys = new Key[FIELDS.length];
    private @Nullable Key keysRoot;
    // A bit for each field that has a value.
    private long present;

    void clearSpan() {
        present &= SHARED;
    }

    void clearShared() {
        present &= ~SHARED;
    }

    /** For text that is known to be valid. */
    void set(Field field, Slice text) {
        texts[field.ordinal()] = text;
        present |= 1L << field.ordinal();
    }

    /** For text as it was sent. Protobuf does not tell an empty string from none. */
    void setUnlessEmpty(Field field, Slice text) throws BadRecordException {
        if (text.length() > 0) {
            Attributes.checkUtf8(text);
            set(field, text);
        }
    }

    void set(Field field, long number) {
        numbers[field.ordinal()] = number;
        present |= 1L << field.ordinal();
    }

    void setUnlessZero(Field field, long number) {
        if (number != 0) {
            set(field, number);
        }
    }

    @Override
    public long addTo(Fields fields, Key root) {
        if (!root.equals(keysRoot)) {
            keysRoot = root;
            Arrays.setAll(keys, field -> root.child(FIELDS[field].column, null));
        }
        long bytes = (long) AttributeRows.FIELD_BYTES * Long.bitCount(present);
        for (long rest = present; rest != 0; rest &= rest - 1) {
            int field = Long.numberOfTrailingZeros(rest);
            if (texts[field] == null) {
                fields.addInteger(keys[field], numbers[field]);
            } else {
                fields.addText(keys[field], texts[field]);
                // The attributes count their own keys.
                bytes += field == Field.ATTRIBUTE_KEYS.ordinal() ? 0 : texts[field].length();
            }
        }
        return bytes;
    }
}
