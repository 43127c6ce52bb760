package io.o2lake.format.record;

import static com.google.common.base.Preconditions.checkArgument;

import io.airlift.slice.Slice;

/** Goes through JSON objects in any of the framings of plain records, and refuses those that their reader does. */
abstract class JsonSequence {
    final Slice body;
    final Destinations destinations;
    final JsonFraming framing;

    /** The stream of the current object, as far as it is known. */
    String stream;

    private final String defaultStream;

    JsonSequence(Slice body, String defaultStream, Destinations destinations) {
        checkArgument(body.byteArrayOffset() == 0, "lines are counted from the start of the array");
        this.body = body;
        this.defaultStream = defaultStream;
        this.stream = defaultStream;
        this.destinations = destinations;
        this.framing = new JsonFraming(body.byteArray(), body.length());
    }

    /** Reads the object that {@code rest} starts with, and moves the framing to its end as soon as that is certain. */
    abstract void readObject(Slice rest) throws BadRecordException;

    /** Moves the framing from the start of an object that is not valid JSON to where the next may be. */
    void skipBrokenObject() {
        framing.skipBadRecord();
    }

    final void readAll() {
        while (framing.next()) {
            int start = framing.position();
            stream = defaultStream;
            try {
                if (!framing.atObject()) {
                    throw JsonRows.notAnObject();
                }
                readObject(body.slice(start, body.length() - start));
            } catch (BadRecordException e) {
                refuse(start, e);
            }
        }
        if (framing.isArrayOpen()) {
            destinations.refuse(
                    defaultStream,
                    framing.line(),
                    new BadRecordException(
                            "no end of the array was found, so all after its last whole record is left out"),
                    0);
        }
    }

    private void refuse(int start, BadRecordException reason) {
        int end = framing.position();
        framing.moveTo(start);
        int line = framing.line();
        if (end > start) {
            framing.moveTo(end);
        } else {
            skipBrokenObject();
        }
        destinations.refuse(stream, line, reason, framing.position() - start);
    }
}
