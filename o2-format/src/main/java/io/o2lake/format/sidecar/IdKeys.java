package io.o2lake.format.sidecar;

import io.airlift.slice.XxHash64;
import io.o2lake.format.text.Characters;
import io.o2lake.format.text.Tokenizer;
import java.util.function.LongConsumer;
import org.apache.lucene.util.BytesRef;

/** Which terms are ids, and the keys under which the id index knows them. Writing and searching share it. */
final class IdKeys {
    static final int MAX_WORD_BYTES = 64;
    /** Stands in a pattern for an id of hex digits alone. Being an id itself, it is no word of any row. */
    static final BytesRef HEX_MARK = new BytesRef("0");
    /** Stands in a pattern for any other id. */
    static final BytesRef MIXED_MARK = new BytesRef("0z");

    private static final long TERM_SEED = 0;
    private static final long TRIGRAM_SEED = 1;

    private final LongConsumer keys;
    // The starts of the last four numbers that were joined by single dots.
    private final int[] dottedStarts = new int[4];
    private int dottedCount;
    private int dottedEnd = -2;

    IdKeys(LongConsumer keys) {
        this.keys = keys;
    }

    /** The {@link Characters} flags of a term. */
    static int kinds(BytesRef term) {
        Tokenizer token = new Tokenizer();
        token.reset(term.bytes, term.offset, term.offset + term.length);
        return token.next() ? token.kinds() : 0;
    }

    static boolean isId(int kinds, int length) {
        return (kinds & Characters.DIGIT) != 0 || length > MAX_WORD_BYTES;
    }

    /** Gives the key of a folded id. Numbers below 100 are in nearly every block, so they have none. */
    void addTerm(byte[] folded, int start, int end) {
        if (end - start > 2 || !isAsciiDigit(folded[start]) || !isAsciiDigit(folded[end - 1])) {
            keys.accept(XxHash64.hash(TERM_SEED, folded, start, end - start));
        }
    }

    /** Gives a key for every three bytes without an ASCII digit, by which a wildcard finds letters inside ids. */
    void addTrigrams(byte[] folded, int start, int end) {
        int run = 0;
        for (int position = start; position < end; position++) {
            run = isAsciiDigit(folded[position]) ? 0 : run + 1;
            if (run >= 3) {
                keys.accept(XxHash64.hash(TRIGRAM_SEED, folded, position - 2, 3));
            }
        }
    }

    /** Follows a text's whole tokens and gives a key for each IPv4 address, whose numbers alone are everywhere. */
    void addAddress(byte[] text, int start, int end) {
        if (end - start > 3
                || !isAsciiDigit(text[start])
                || !isAsciiDigit(text[(start + end) >>> 1])
                || !isAsciiDigit(text[end - 1])) {
            return;
        }
        dottedCount = start == dottedEnd + 1 && text[dottedEnd] == '.' ? dottedCount + 1 : 1;
        dottedStarts[dottedCount & 3] = start;
        dottedEnd = end;
        if (dottedCount >= 4) {
            addTerm(text, dottedStarts[(dottedCount + 1) & 3], end);
        }
    }

    void startText() {
        dottedEnd = -2;
    }

    private static boolean isAsciiDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
