package io.o2lake.format.text;

import org.apache.lucene.util.BytesRef;

/** One condition of a query: text that must occur, whatever its case, between the right kind of boundaries. */
public final class QueryTerm {
    private final BytesRef folded;
    private final int[] codePoints;
    // For each count of matched code points, how many still match once the start moves on (Knuth-Morris-Pratt).
    private final int[] overlaps;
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
        this.overlaps = overlaps(codePoints);
        this.phrase = phrase;
        this.openStart = openStart;
        this.openEnd = openEnd;
    }

    /** Text that may begin and end inside tokens. */
    static QueryTerm fragment(String text) {
        return new QueryTerm(text, true, true, true);
    }

    private static int[] overlaps(int[] codePoints) {
        int[] overlaps = new int[codePoints.length + 1];
        for (int index = 1, overlap = 0; index < codePoints.length; index++) {
            while (overlap > 0 && codePoints[index] != codePoints[overlap]) {
                overlap = overlaps[overlap];
            }
            overlap += codePoints[index] == codePoints[overlap] ? 1 : 0;
            overlaps[index + 1] = overlap;
        }
        return overlaps;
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

    /** No position ever moves back, so the time is linear in the text however long the term is. */
    boolean occursIn(byte[] text, int start, int end) {
        int from = nextCandidate(text, start, end);
        int to = from;
        int matched = 0;
        int partEnd = start;
        while (to < end) {
            if (Characters.fold(Characters.codePointAt(text, to, end)) == codePoints[matched]) {
                to = Characters.next(text, to, end);
                if (++matched < codePoints.length) {
                    continue;
                }
                if (isOnTokenBoundaries(text, start, from, to, end)) {
                    return true;
                }
                if (!phrase && partEnd <= from && isOnTermBoundaries(text, start, from, to, end)) {
                    partEnd = nextPartBoundary(text, start, from, to, end);
                    if (partEnd == to) {
                        return true;
                    }
                }
            }
            if (overlaps[matched] == 0) {
                to = nextCandidate(text, matched == 0 ? Characters.next(text, to, end) : to, end);
                from = to;
                matched = 0;
            }
            for (int overlap = overlaps[matched]; matched > overlap; matched--) {
                from = Characters.next(text, from, end);
            }
        }
        return false;
    }

    private int nextCandidate(byte[] text, int from, int end) {
        // Setting the case bit makes a cheap first test. A character beyond ASCII may fold to anything.
        int first = codePoints[0] | 0x20;
        for (int position = from; position < end; position++) {
            if ((text[position] | 0x20) == first || text[position] < 0) {
                return position;
            }
        }
        return end;
    }

    private boolean isOnTokenBoundaries(byte[] text, int start, int from, int to, int end) {
        return (openStart || Characters.isTokenBoundary(text, start, from, end))
                && (openEnd || Characters.isTokenBoundary(text, start, to, end));
    }

    private boolean isOnTermBoundaries(byte[] text, int start, int from, int to, int end) {
        return (openStart || isTermBoundary(text, start, from, end))
                && (openEnd || isTermBoundary(text, start, to, end));
    }

    private static boolean isTermBoundary(byte[] text, int start, int position, int end) {
        return Characters.isTokenBoundary(text, start, position, end)
                || Characters.isPartBoundary(text, start, position, end);
    }

    /** Where the camelCase part at {@code from} ends, or {@code to} if it reaches that far. */
    private static int nextPartBoundary(byte[] text, int start, int from, int to, int end) {
        int position = Characters.next(text, from, end);
        while (position < to && !Characters.isPartBoundary(text, start, position, end)) {
            position = Characters.next(text, position, end);
        }
        return position;
    }
}
