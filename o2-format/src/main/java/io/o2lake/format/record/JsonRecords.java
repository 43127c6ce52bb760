package io.o2lake.format.record;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a body of JSON records. A bad record costs only itself. */
public final class JsonRecords {
    private final byte[] body;
    private final int length;
    private final BatchBuilder batches;
    private final JsonFraming framing;
    private final JsonFlattener flattener = new JsonFlattener();
    private @Nullable JsonParser parser;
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
        for (; framing.next(); record++) {
            int start = framing.position();
            try {
                readRecord(start);
            } catch (BadRecordException e) {
                refusals.add(record, framing.line(), requireNonNull(e.getMessage()));
                if (parsedTo > start) {
                    framing.moveTo(parsedTo);
                } else {
                    framing.skipBadRecord();
                }
                batches.skip(framing.position() - start);
                closeParser();
            }
        }
        if (framing.isArrayOpen() && refusals.count() == 0) {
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
        batches.add(fields, parsedTo - start);
        framing.moveTo(parsedTo);
    }

    private void closeParser() throws IOException {
        if (parser != null) {
            parser.close();
            parser = null;
        }
    }
}
