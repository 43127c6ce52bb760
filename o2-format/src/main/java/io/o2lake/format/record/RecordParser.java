package io.o2lake.format.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import java.io.IOException;
import org.apache.lucene.util.BitUtil;

/**
 * Jackson's parser over bytes in memory, which can also hand over a string as the UTF-8 that it already is. Decoding
 * each string to characters and encoding it again was the largest cost of reading a record.
 */
final class RecordParser extends UTF8StreamJsonParser {
    private static final long ONES = 0x0101010101010101L;

    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        RecordParser open(byte[] json, int start, int end) {
            IOContext context = _createContext(_createContentReference(json, start, end - start), true);
            return new RecordParser(
                    context, _parserFeatures, _byteSymbolCanonicalizer.makeChild(_factoryFeatures), json, start, end);
        }
    }

    private RecordParser(
            IOContext context, int features, ByteQuadsCanonicalizer names, byte[] json, int start, int end) {
        super(context, features, null, null, names, json, start, end, 0, false);
    }

    /** Adds the current string if it has no escapes. Whether it is valid UTF-8 is for the caller to check. */
    boolean addVerbatim(Key key, Fields fields) {
        int start = _inputPtr;
        for (int position = start; _tokenIncomplete && position + Long.BYTES <= _inputEnd; position += Long.BYTES) {
            long word = (long) BitUtil.VH_LE_LONG.get(_inputBuffer, position);
            long stops =
                    bytesBelow(word ^ ('"' * ONES), 1) | bytesBelow(word ^ ('\\' * ONES), 1) | bytesBelow(word, ' ');
            if (stops != 0) {
                int end = position + Long.numberOfTrailingZeros(stops) / Byte.SIZE;
                if (_inputBuffer[end] != '"' || end - start > JsonFlattener.MAX_RECORD_BYTES) {
                    return false;
                }
                fields.addText(key, _inputBuffer, start, end - start);
                _inputPtr = end + 1;
                _tokenIncomplete = false;
                return true;
            }
        }
        return false;
    }

    byte[] bytes() {
        return _inputBuffer;
    }

    /** The index in {@link #bytes} after the current brace. */
    int position() {
        return _inputPtr;
    }

    int limit() {
        return _inputEnd;
    }

    /** Passes the object that has just started, whose rest is known to be valid and so long. */
    void passObject(int length) throws IOException {
        _inputPtr += length - 1;
        nextToken();
    }

    /** The lowest bit that is set marks the first byte below the limit. */
    private static long bytesBelow(long word, int limit) {
        return (word - limit * ONES) & ~word & (ONES << 7);
    }
}
