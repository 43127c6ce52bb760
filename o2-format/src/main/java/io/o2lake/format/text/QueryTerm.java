package io.o2lake.format.text;

import org.apache.lucene.util.BytesRef;

/** One condition of a query: text that must occur, whatever its case, between the right kind of boundaries. */
public final class QueryTerm {
    private final BytesRef folded;
    private final int[] codePoints;
    private final boolean phrase;
    private final boolean openStart;
    private final boolean openEnd;

    /**
     * @param phrase whether the text counts as written, on token boundaries; otherwise it is one token, and matches
     *     any term of a row
     * @param openStart whether the text may begin inside a token
     */
    QueryTerm(String text, boolean phrase, boolean openStart, boolean openEnd) {
        this.codePoints = text.codePoints().map(Characters::fold).toArray();
        this.folded = new BytesRef(new String(codePoints, 0, codePoints.length));
        this.phrase = phrase;
        this.openStart = openStart;
        this.openEnd = openEnd;
    }

    public BytesRef folded() {
        return folded;
    }

    public boolean isPhrase() {
        return phrase;
    }

    public boolean hasOpenStart() {
        return openStart;
    }

    public boolean hasOpenEnd() {
        return openEnd;
    }

    boolean occursIn(byte[] text, int start, int end) {
        // Setting the case bit makes a cheap first test. A character beyond ASCII may fold to anything.
        int first = codePoints[0] | 0x20;
        for (int position = start; position < end; position++) {
            byte next = text[position];
            if (((next | 0x20) == first || (next & 0xC0) == 0xC0) && occursAt(text, start, position, end)) {
                return true;
            }
        }
        return false;
    }

    private boolean occursAt(byte[] text, int start, int from, int end) {
        int to = from;
        for (int expected : codePoints) {
            if (to == end || Characters.fold(Characters.codePointAt(text, to, end)) != expected) {
                return false;
            }
            if (to == from && !openStart && !isTermBoundary(text, start, from, end)) {
                return false;
            }
            to = Characters.next(text, to, end);
        }
        if ((openStart || Characters.isTokenBoundary(text, start, from, end))
                && (openEnd || Characters.isTokenBoundary(text, start, to, end))) {
            return true;
        }
        return !phrase
                && (openEnd || isTermBoundary(text, start, to, end))
                && liesInOnePart(text, start, from, to, end);
    }

    private static boolean isTermBoundary(byte[] text, int start, int position, int end) {
        return Characters.isTokenBoundary(text, start, position, end)
                || Characters.isPartBoundary(text, start, position, end);
    }

    private static boolean liesInOnePart(byte[] text, int start, int from, int to, int end) {
        for (int position = Characters.next(text, from, end);
                position < to;
                position = Characters.next(text, position, end)) {
            if (Characters.isPartBoundary(text, start, position, end)) {
                return false;
            }
        }
        return true;
    }
}
