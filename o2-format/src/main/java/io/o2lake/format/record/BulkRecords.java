package io.o2lake.format.record;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads Elasticsearch's {@code _bulk}: a line that names an action and, unless that is a deletion, a line with a document. */
public final class BulkRecords {
    private static final List<String> VERBS = List.of("index", "create", "update", "delete");
    private static final List<Slice> VERB_NAMES =
            VERBS.stream().map(Slices::utf8Slice).toList();
    private static final Slice INDEX = utf8Slice("_index");
    private static final Slice ID = utf8Slice("_id");
    private static final Slice DOC = utf8Slice("doc");
    private static final Set<Slice> UPDATE_FLAGS = Set.of(utf8Slice("doc_as_upsert"), utf8Slice("detect_noop"));
    // Elasticsearch's own limits. The reply repeats both.
    private static final int MAX_INDEX_BYTES = 255;
    private static final int MAX_ID_BYTES = 512;

    /** {@code id} is empty if there is none. */
    public record Action(String verb, String index, Slice id) {
        public boolean isDeletion() {
            return verb.equals("delete");
        }
    }

    /** Hears of each action in order. Equal actions in a row are the same object. */
    public interface Items {
        void add(Action action, @Nullable String refusal);
    }

    private final String defaultIndex;
    private final Destinations destinations;
    private final JsonRows rows = new JsonRows();

    private BulkRecords(String defaultIndex, Destinations destinations) {
        this.defaultIndex = defaultIndex;
        this.destinations = destinations;
    }

    public static void read(Slice body, String defaultIndex, Destinations destinations, Items items) {
        new BulkRecords(defaultIndex, destinations).readAll(new Lines(body), items);
    }

    private void readAll(Lines lines, Items items) {
        Slice previous = null;
        Action action = null;
        for (Slice line = lines.next(); line != null; line = lines.next()) {
            if (action == null || !line.equals(previous)) {
                try {
                    action = readAction(new JsonCursor(line));
                } catch (BadRecordException e) {
                    // Senders match items to documents by position, and from here on no position could be trusted.
                    throw BadBodyException.malformed(
                            "bulk request", "line " + lines.number() + " should be an action", e);
                }
                previous = line;
            }
            items.add(action, action.isDeletion() ? null : store(action, lines));
        }
    }

    private Action readAction(JsonCursor json) throws BadRecordException {
        json.enterObject();
        Slice name = json.nextMember();
        int verb = name == null ? -1 : VERB_NAMES.indexOf(name);
        if (verb < 0) {
            throw new BadRecordException("but it is none of index, create, update and delete");
        }
        Slice index = Slices.EMPTY_SLICE;
        Slice id = Slices.EMPTY_SLICE;
        json.enterObject();
        for (Slice member = json.nextMember(); member != null; member = json.nextMember()) {
            Slice value = json.skipNull() ? Slices.EMPTY_SLICE : json.text();
            index = member.equals(INDEX) ? value : index;
            id = member.equals(ID) ? value : id;
        }
        if (json.nextMember() != null || json.hasMore()) {
            throw new BadRecordException("but more follows it");
        }
        if (index.length() > MAX_INDEX_BYTES || id.length() > MAX_ID_BYTES) {
            throw new BadRecordException("but its _index is longer than 255 bytes, or its _id than 512");
        }
        return new Action(VERBS.get(verb), index.length() == 0 ? defaultIndex : index.toStringUtf8(), id);
    }

    /** Returns why the document was not stored, or null. */
    private @Nullable String store(Action action, Lines lines) {
        Slice line = lines.next();
        try {
            if (line == null) {
                throw new BadRecordException("no document follows its action");
            }
            BatchBuilder builder = destinations.builder(action.index());
            int indent = Lines.indent(line);
            Slice document = line.slice(indent, line.length() - indent);
            if (action.verb().equals("update")) {
                document = unwrap(document);
            }
            Fields fields = rows.read(document, builder);
            if (new JsonCursor(document.slice(rows.length(), document.length() - rows.length())).hasMore()) {
                throw new BadRecordException("more follows it on its line");
            }
            if (action.id().length() > 0) {
                rows.addText(fields, builder, "_id", action.id());
            }
            destinations.add(builder, fields, document.length() + action.id().length());
            return null;
        } catch (BadRecordException e) {
            destinations.refuse(action.index(), lines.number(), e, line == null ? 0 : line.length());
            return e.getMessage();
        }
    }

    /** An update's {@code doc}, unless the update says more than that. */
    private static Slice unwrap(Slice update) throws BadRecordException {
        JsonCursor json = new JsonCursor(update);
        Slice document = null;
        json.enterObject();
        for (Slice member = json.nextMember(); member != null; member = json.nextMember()) {
            Slice value = json.asWritten();
            if (document == null && member.equals(DOC) && value.getByte(0) == '{') {
                document = value;
            } else if (!UPDATE_FLAGS.contains(member)) {
                return update;
            }
        }
        return document == null || json.hasMore() ? update : document;
    }
}
