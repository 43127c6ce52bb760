package io.o2lake.format.text;

import java.util.function.Consumer;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;

/** Walks the tokens of UTF-8 text without allocating. For one thread at a time. */
public final class Tokenizer {
    private static final long ONES = 0x0101010101010101L;

    private final BytesRefBuilder term = new BytesRefBuilder();
    private byte[] text = new byte[0];
    private int limit;
    private int start;
    private int end;
    private int kinds;
    private int lettersEnd;

    public void reset(byte[] text, int from, int to) {
        this.text = text;
        this.end = from;
        this.lettersEnd = from;
        this.limit = to;
    }

    /**
     * Passes tokens of up to so many ASCII letters, without finding where each ends. It may leave some of them to
     * {@link #next}.
     */
    public void passShortWords(int maxBytes) {
        int stop = indexOfDigitOrNonAscii();
        while (end < stop) {
            int boundary = Math.min(stop, end + maxBytes + 1);
            while (boundary > end && Characters.ASCII_KINDS[text[boundary - 1]] != Characters.SEPARATOR) {
                boundary--;
            }
            boolean last = boundary == end || stop - end <= maxBytes + 1;
            end = boundary;
            if (last) {
                return;
            }
        }
    }

    /** Looks at eight bytes at a time, and at each only once. */
    private int indexOfDigitOrNonAscii() {
        int position = Math.max(end, lettersEnd);
        for (; position + Long.BYTES <= limit; position += Long.BYTES) {
            long word = (long) BitUtil.VH_LE_LONG.get(text, position);
            long found = (word | ((word + (128 - '0') * ONES) & ~(word + (127 - '9') * ONES))) & (ONES << 7);
            if (found != 0) {
                position += Long.numberOfTrailingZeros(found) / Byte.SIZE;
                break;
            }
        }
        lettersEnd = position;
        return position;
    }

    public boolean next() {
        byte[] bytes = text;
        byte[] asciiKinds = Characters.ASCII_KINDS;
        int position = end;
        while (position < limit && bytes[position] >= 0 && asciiKinds[bytes[position]] == Characters.SEPARATOR) {
            position++;
        }
        start = position;
        int seen = 0;
        for (; position < limit; position++) {
            byte next = bytes[position];
            if (next < 0) {
                return continueBeyondAscii(position, seen);
            }
            if (asciiKinds[next] == Characters.SEPARATOR) {
                break;
            }
            seen |= asciiKinds[next];
        }
        end = position;
        kinds = seen;
        return seen != 0;
    }

    private boolean continueBeyondAscii(int from, int seen) {
        kinds = seen;
        for (end = from; end < limit && (kinds & Characters.CJK) == 0; end = Characters.next(text, end, limit)) {
            int kind = Characters.kind(Characters.codePointAt(text, end, limit));
            if (kinds == 0) {
                start = end;
            } else if ((kind & Characters.JOINS) == 0) {
                break;
            }
            kinds |= kind;
        }
        return kinds != 0;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** The {@link Characters} flags of all of the token's characters. */
    public int kinds() {
        return kinds;
    }

    /** Gives the token's terms: itself and then, if it is camelCase, its parts. Each is valid only during its call. */
    public void forEachTerm(Consumer<BytesRef> action) {
        action.accept(folded(start, end));
        if ((kinds & Characters.CAPITAL) == 0) {
            return;
        }
        int part = start;
        for (int position = Characters.next(text, start, end);
                position < end;
                position = Characters.next(text, position, end)) {
            if (Characters.isPartBoundary(text, start, position, end)) {
                action.accept(folded(part, position));
                part = position;
            }
        }
        if (part > start) {
            action.accept(folded(part, end));
        }
    }

    private BytesRef folded(int from, int to) {
        term.clear();
        Characters.fold(text, from, to, term);
        return term.get();
    }
}
