package io.o2lake.format.text;

import io.airlift.slice.Slice;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.UnicodeUtil;

/** Some term of the text is within so many insertions, deletions and replacements of a word, whatever their case. */
public final class FuzzyTerm implements TextCondition {
    private final int[] word;
    private final long maxEdits;

    public FuzzyTerm(String word, long maxEdits) {
        this.word = word.codePoints().map(Characters::fold).toArray();
        this.maxEdits = maxEdits;
    }

    @Override
    public boolean matches(Slice text) {
        Tokenizer tokens = new Tokenizer();
        tokens.reset(text.byteArray(), text.byteArrayOffset(), text.byteArrayOffset() + text.length());
        boolean[] found = {false};
        while (!found[0] && tokens.next()) {
            tokens.forEachTerm(term -> found[0] |= isNear(term));
        }
        return found[0];
    }

    /** Takes a folded term. */
    public boolean isNear(BytesRef term) {
        if (Math.abs(UnicodeUtil.codePointCount(term) - word.length) > maxEdits) {
            return false;
        }
        int[] edits = new int[word.length + 1];
        Arrays.setAll(edits, length -> length);
        int end = term.offset + term.length;
        for (int position = term.offset; position < end; position = Characters.next(term.bytes, position, end)) {
            int character = Characters.codePointAt(term.bytes, position, end);
            int diagonal = edits[0]++;
            int least = edits[0];
            for (int length = 1; length <= word.length; length++) {
                int replaced = diagonal + (word[length - 1] == character ? 0 : 1);
                diagonal = edits[length];
                edits[length] = Math.min(replaced, Math.min(edits[length - 1], diagonal) + 1);
                least = Math.min(least, edits[length]);
            }
            if (least > maxEdits) {
                return false;
            }
        }
        return edits[word.length] <= maxEdits;
    }

    /** Whether a term of hex digits alone can be near. */
    public boolean mayBeNearHex() {
        return Arrays.stream(word)
                        .filter(character -> !HexFormat.isHexDigit(character))
                        .count()
                <= maxEdits;
    }

    @Override
    public List<QueryTerm> terms() {
        return List.of();
    }
}
