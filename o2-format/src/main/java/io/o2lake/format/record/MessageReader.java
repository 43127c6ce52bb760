package io.o2lake.format.record;

import io.airlift.slice.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Walks protobuf messages field by field, in their binary form or in JSON, so that a protocol with both is read by one
 * piece of code. After {@link #next}, the field's value must be read, entered or skipped.
 */
public abstract sealed class MessageReader permits JsonMessageReader, ProtobufReader {
    static final int END = 0;

    interface Step {
        void read() throws BadRecordException;
    }

    /** A place before a value. */
    record Mark(int position, int depth, int wireType) {}

    public static MessageReader ofJson(Slice body) {
        return new JsonMessageReader(body);
    }

    public static MessageReader ofProtobuf(Slice body) {
        return new ProtobufReader(body);
    }

    /** Enters the value, which is a message. */
    abstract void enter(MessageShape shape) throws BadRecordException;

    /** The number of the next field, once for each element of a repeated one. At {@link #END} the message is left. */
    abstract int next() throws BadRecordException;

    /** Not yet checked for valid UTF-8. */
    abstract Slice text() throws BadRecordException;

    /** A {@code bytes} value in base64. */
    abstract Slice base64() throws BadRecordException;

    /** One of OTLP's ids, which should have so many bytes, in lower-case hex. */
    abstract Slice id(int bytes) throws BadRecordException;

    /** An integer or enum of any width. */
    abstract long integer() throws BadRecordException;

    abstract double fraction() throws BadRecordException;

    abstract boolean bool() throws BadRecordException;

    abstract void skip() throws BadRecordException;

    abstract Mark mark();

    abstract void reset(Mark mark);

    /** Whether another message follows the one that was read. */
    abstract boolean hasMore();

    /** How many bytes of the body are read. */
    abstract int offset();

    /** Reads each message of the body. A fault that {@link #attempt} has not caught costs all of them. */
    final void readBody(String what, Step message) {
        try {
            do {
                message.read();
            } while (hasMore());
        } catch (BadRecordException e) {
            throw BadBodyException.malformed(what, "at byte " + offset(), e);
        }
    }

    /**
     * Reads a value. If that fails, it passes the value and returns why.
     *
     * @throws BadRecordException if the value's end cannot be found either
     */
    final @Nullable BadRecordException attempt(Step value) throws BadRecordException {
        Mark start = mark();
        try {
            value.read();
            return null;
        } catch (BadRecordException e) {
            reset(start);
            skip();
            return e;
        }
    }

    /** Reads a message for one of its fields, and tells whether that was there. */
    final boolean readEach(MessageShape shape, int field, Step value) throws BadRecordException {
        boolean found = false;
        enter(shape);
        for (int next = next(); next != END; next = next()) {
            if (next == field) {
                found = true;
                value.read();
            } else {
                skip();
            }
        }
        return found;
    }

    /** Reads a message for two of its fields: the head, if there is one, and then the other, however they are ordered. */
    final void readHeadFirst(MessageShape shape, int headField, Step head, int field, Step value)
            throws BadRecordException {
        Mark start = mark();
        enter(shape);
        boolean passedValue = false;
        int next = next();
        for (; next != headField && next != END; next = next()) {
            passedValue |= next == field;
            skip();
        }
        int headsLeft = 0;
        if (next == headField) {
            head.read();
        }
        if (passedValue || next == END) {
            headsLeft = 1;
            reset(start);
            enter(shape);
        }
        for (next = next(); next != END; next = next()) {
            if (next == field) {
                value.read();
            } else if (next == headField && headsLeft-- == 0) {
                throw new BadRecordException("a field that a message has once comes twice");
            } else {
                skip();
            }
        }
    }
}
