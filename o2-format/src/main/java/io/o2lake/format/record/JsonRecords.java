package io.o2lake.format.record;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import io.airlift.slice.SliceUtf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a body of JSON records. A bad record costs only itself. */
public final class JsonRecords {
    private static final String NOT_UTF8 = "it is not valid UTF-8";
    private static final String NO_END =
            "; no end of the array was found after it, so it takes the rest of the body with it";

    private final byte[] body;
    private final int length;
    private final BatchBuilder batches;
    private final JsonFraming framing;
    private final JsonFlattener flattener = new JsonFlattener();
    private @Nullable RecordParser parser;
    private int parserStart;
    private int parsedTo;

    private JsonRecords(byte[] body, int length, BatchBuilder batches) {
        this.body = body;
        this.length = length;
        this.batches = batches;
        this.framing = new JsonFraming(body, length);
    }

    public static Refusals read(byte[] body, int length, BatchBuilder batches) {
        try {
            return new JsonRecords(body, length, batches).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Refusals readAll() throws IOException {
        Refusals refusals = new Refusals();
        int record = 1;
        boolean endReported = false;
        for (; framing.next(); record++) {
            int start = framing.position();
            try {
                readRecord(start);
            } catch (BadRecordException e) {
                int line = framing.line();
                skipRecord(start);
                endReported = framing.isArrayOpen() && !framing.hasMore();
                refusals.add(record, line, reason(e, start, framing.position()) + (endReported ? NO_END : ""));
            }
        }
        if (framing.isArrayOpen() && !endReported) {
            refusals.add(record, framing.line(), "the array is cut off before its end");
        }
        closeParser();
        batches.finishBatch();
        return refusals;
    }

    private void readRecord(int start) throws BadRecordException, IOException {
        if (!framing.atObject()) {
            throw new BadRecordException("it is not a JSON object in UTF-8");
        }
        if (parser == null || !framing.directlyFollows(parsedTo)) {
            closeParser();
            parser = JsonFlattener.parser(body, start, length);
            parserStart = start;
        }
        Fields fields = flattener.read(parser, batches.root());
        parsedTo = parserStart + (int) parser.currentLocation().getByteOffset();
        JsonFlattener.checkSize(parsedTo - start);
        // Jackson decodes overlong forms and encoded surrogates, which would alter them.
        if (!isUtf8(start, parsedTo)) {
            throw new BadRecordException(NOT_UTF8);
        }
        batches.add(fields, parsedTo - start);
        framing.moveTo(parsedTo);
    }

    private boolean isUtf8(int start, int end) {
        return SliceUtf8.isAscii(body, start, end - start) || Utf8.isWellFormed(body, start, end - start);
    }

    /** Jackson calls some invalid bytes an early end, which is true only where a record ends inside a character. */
    private String reason(BadRecordException refusal, int start, int end) {
        return body[end - 1] < 0 || isUtf8(start, end) ? requireNonNull(refusal.getMessage()) : NOT_UTF8;
    }

    private void skipRecord(int start) throws IOException {
        if (parsedTo > start) {
            framing.moveTo(parsedTo);
        } else {
            framing.skipBadRecord();
        }
        batches.skip();
        closeParser();
    }

    private void closeParser() throws IOException {
        if (parser != null) {
            parser.close();
            parser = null;
        }
    }
}
