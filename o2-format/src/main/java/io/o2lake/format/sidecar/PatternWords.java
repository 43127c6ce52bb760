package io.o2lake.format.sidecar;

import io.o2lake.format.column.TextTable;
import io.o2lake.format.text.Tokenizer;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.BytesTermAttribute;
import org.apache.lucene.util.BytesRef;

/**
 * Gives Lucene the terms of one pattern after another. Tokens recur, within a stack trace as among patterns, so each is
 * folded and split once, and given once a pattern.
 */
final class PatternWords extends TokenStream {
    private static final int MAX_REMEMBERED = 1 << 18;

    private final BytesTermAttribute attribute = addAttribute(BytesTermAttribute.class);
    private final Tokenizer tokenizer = new Tokenizer();
    private final BytesRef term = new BytesRef();
    private byte[] text = BytesRef.EMPTY_BYTES;
    private int pattern;
    private TextTable tokens = new TextTable(Integer.MAX_VALUE);
    // Token i has the terms from firstTerms[i] to firstTerms[i + 1].
    private TextTable terms = new TextTable(0);
    private final IntArrayList firstTerms = IntArrayList.of(0);
    private final IntArrayList lastPatterns = new IntArrayList();
    private int nextTerm;
    private int endTerm;

    void startPattern(byte[] patterns, int start, int end) {
        text = patterns;
        tokenizer.reset(patterns, start, end);
        pattern++;
    }

    /** Lucene's own attributes are the same for every term. */
    @Override
    public void reset() {
        clearAttributes();
    }

    @Override
    public boolean incrementToken() {
        while (nextTerm == endTerm) {
            if (!tokenizer.next()) {
                return false;
            }
            int token = remember();
            if (lastPatterns.set(token, pattern) != pattern) {
                nextTerm = firstTerms.getInt(token);
                endTerm = firstTerms.getInt(token + 1);
            }
        }
        term.bytes = terms.bytes();
        term.offset = terms.start(nextTerm);
        term.length = terms.length(nextTerm++);
        attribute.setBytesRef(term);
        return true;
    }

    private int remember() {
        if (tokens.size() == MAX_REMEMBERED) {
            tokens = new TextTable(Integer.MAX_VALUE);
            terms = new TextTable(0);
            firstTerms.size(1);
            lastPatterns.clear();
        }
        int token = tokens.add(text, tokenizer.start(), tokenizer.end() - tokenizer.start());
        if (token == lastPatterns.size()) {
            tokenizer.forEachTerm(folded -> terms.add(folded.bytes, folded.offset, folded.length));
            firstTerms.add(terms.size());
            lastPatterns.add(0);
        }
        return token;
    }
}
