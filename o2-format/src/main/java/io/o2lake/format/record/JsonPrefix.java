package io.o2lake.format.record;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;

/**
 * The part of some JSON that holds only whole records, so that a long file can be sent in pieces.
 *
 * @param length where the last whole record ends, or 0 if there is none
 * @param insideArray whether an array is open there
 */
public record JsonPrefix(int length, boolean insideArray) {
    /** More input may follow {@code end}. Bad records are stepped over exactly as {@link JsonRecords} does it. */
    public static JsonPrefix of(byte[] json, int end) throws IOException {
        JsonFraming framing = new JsonFraming(json, end);
        JsonPrefix prefix = new JsonPrefix(0, false);
        while (framing.next() && skipRecord(json, end, framing)) {
            prefix = new JsonPrefix(framing.position(), framing.isArrayOpen());
        }
        return prefix;
    }

    private static boolean skipRecord(byte[] json, int end, JsonFraming framing) throws IOException {
        int start = framing.position();
        if (framing.atObject()) {
            JsonParser parser = JsonFlattener.parser(json, start, end);
            try {
                parser.nextToken();
                framing.moveTo(
                        start + (int) parser.skipChildren().currentLocation().getByteOffset());
                return true;
            } catch (JsonProcessingException _) {
                if (start + parser.currentLocation().getByteOffset() >= end) {
                    return false;
                }
            } finally {
                parser.close();
            }
        }
        framing.skipBadRecord();
        return framing.hasMore();
    }
}
