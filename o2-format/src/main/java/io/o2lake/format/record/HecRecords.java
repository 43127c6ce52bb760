package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.OwnColumns;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what Splunk's HTTP Event Collector takes: events in JSON, or raw lines. */
public final class HecRecords extends JsonSequence {
    /** What a request's query may say of all its events, besides their index. */
    public static final List<String> METADATA = List.of("time", "host", "source", "sourcetype");

    private static final List<Slice> METADATA_NAMES =
            METADATA.stream().map(Slices::utf8Slice).toList();
    private static final int TIME = METADATA.indexOf("time");
    private static final Slice EVENT = utf8Slice("event");
    private static final Slice FIELDS = utf8Slice("fields");
    private static final Slice INDEX = utf8Slice("index");
    private static final Slice LOG = utf8Slice("log");
    private static final Slice LOG_MEMBER = JsonSplice.name("log");
    private static final List<Slice> METADATA_MEMBERS =
            METADATA.stream().map(name -> JsonSplice.name(column(name))).toList();

    private final @Nullable Slice[] defaults = new Slice[METADATA.size()];
    private final JsonSplice record = new JsonSplice();
    private final JsonSplice others = new JsonSplice();
    private final JsonRows rows = new JsonRows();
    private Slice lastIndex = Slices.EMPTY_SLICE;
    private String lastStream = "";

    private HecRecords(Slice body, String index, Map<String, String> metadata, Destinations destinations) {
        super(body, index, destinations);
        metadata.forEach((name, value) -> defaults[METADATA.indexOf(name)] = JsonSplice.string(value));
    }

    private static String column(String metadata) {
        return metadata.equals("time") ? OwnColumns.TIMESTAMP : metadata;
    }

    /** {@code index} and {@code metadata} hold for the events that have none of their own. */
    public static void readEvents(Slice body, String index, Map<String, String> metadata, Destinations destinations) {
        new HecRecords(body, index, metadata, destinations).readAll();
    }

    public static void readRaw(Slice body, String index, Map<String, String> metadata, Destinations destinations) {
        AttributeRows rows = new AttributeRows(destinations);
        Attributes own = new Attributes();
        Attributes shared = new Attributes();
        try {
            for (Map.Entry<String, String> each : metadata.entrySet()) {
                shared.add(utf8Slice(column(each.getKey()))).setText(utf8Slice(each.getValue()));
            }
        } catch (BadRecordException e) {
            shared.spoil("query", e);
        }
        Lines lines = new Lines(body);
        for (Slice line = lines.next(); line != null; line = lines.next()) {
            try {
                own.clear();
                own.add(LOG).setText(line);
                rows.add(index, own, shared);
            } catch (BadRecordException e) {
                destinations.refuse(index, lines.number(), e, line.length());
            }
        }
    }

    @Override
    void readObject(Slice rest) throws BadRecordException {
        JsonCursor json = new JsonCursor(rest);
        @Nullable Slice[] metadata = defaults.clone();
        Slice event = null;
        Slice fields = null;
        others.clear();
        json.enterObject();
        for (int start = json.position(); ; start = json.position()) {
            Slice name = json.nextMember();
            if (name == null) {
                break;
            } else if (json.skipNull()) {
                continue;
            }
            int known = METADATA_NAMES.indexOf(name);
            if (known >= 0) {
                metadata[known] = json.asWritten();
            } else if (name.equals(INDEX)) {
                useIndex(json.text());
            } else if (event == null && name.equals(EVENT)) {
                event = json.asWritten();
            } else if (fields == null && name.equals(FIELDS) && json.peek() == '{') {
                fields = json.asWritten();
            } else {
                json.asWritten();
                others.copyMember(json, body, start);
            }
        }
        framing.moveTo(json.position());
        if (event == null && fields == null) {
            throw new BadRecordException("it has no member 'event'");
        }
        splice(metadata, fields, event);
        BatchBuilder builder = destinations.builder(stream);
        destinations.add(builder, rows.read(record.toObject(), builder), record.length());
    }

    private void useIndex(Slice index) {
        if (index.length() > 0) {
            lastStream = index.equals(lastIndex) ? lastStream : index.toStringUtf8();
            lastIndex = index;
            stream = lastStream;
        }
    }

    /** In this order, since the earlier of two namesakes keeps the name. */
    private void splice(@Nullable Slice[] metadata, @Nullable Slice fields, @Nullable Slice event)
            throws BadRecordException {
        record.clear();
        addMetadata(metadata, TIME);
        if (fields != null) {
            record.addMembersOf(fields);
        }
        if (event != null && event.getByte(0) == '{') {
            record.addMembersOf(event);
        } else if (event != null) {
            record.addMember(LOG_MEMBER, event);
        }
        for (int known = TIME + 1; known < metadata.length; known++) {
            addMetadata(metadata, known);
        }
        record.addAll(others);
    }

    private void addMetadata(@Nullable Slice[] metadata, int known) throws BadRecordException {
        Slice value = metadata[known];
        if (value != null) {
            record.addMember(METADATA_MEMBERS.get(known), value);
        }
    }

    /**
     * Events often lie end to end on one line, where the rules for plain records would give up all the rest. So it goes
     * on at the next object that nothing introduces as a value. A wrong guess stores nothing, as it has no event.
     */
    @Override
    void skipBrokenObject() {
        if (framing.isArrayOpen()) {
            super.skipBrokenObject();
            return;
        }
        int position = framing.position();
        byte previous = body.getByte(position++);
        for (; position < body.length(); position++) {
            byte next = body.getByte(position);
            boolean introduced = previous == ':' || previous == ',' || previous == '[';
            if (next == '{' && (body.getByte(position - 1) == '\n' || (!introduced && startsMember(position + 1)))) {
                break;
            }
            previous = JsonCursor.isSpace(next) ? previous : next;
        }
        framing.moveTo(position);
    }

    private boolean startsMember(int position) {
        int quote = position + Lines.indent(body.slice(position, body.length() - position));
        return quote + 1 < body.length() && body.getByte(quote) == '"' && Character.isLetter(body.getByte(quote + 1));
    }
}
