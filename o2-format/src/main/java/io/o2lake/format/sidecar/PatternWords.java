package io.o2lake.format.sidecar;

import io.o2lake.format.column.TextTable;
import io.o2lake.format.text.Tokenizer;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Collects the words of some patterns, which are numbered from zero. Tokens recur, within a stack trace as among
 * patterns, so each is folded and split only once.
 */
final class PatternWords {
    private static final int ENOUGH_TOKENS = 1 << 19;
    private static final int ENOUGH_POSTINGS = 1 << 22;

    private final Tokenizer tokenizer = new Tokenizer();
    private final TextTable tokens = new TextTable(Integer.MAX_VALUE);
    private final TextTable words = new TextTable(Integer.MAX_VALUE);
    // Each of these pairs is a list of lists, and where each of them starts.
    private final IntArrayList wordsOfTokens = new IntArrayList();
    private final IntArrayList tokenStarts = IntArrayList.of(0);
    private final IntArrayList wordsOfPatterns = new IntArrayList();
    private final IntArrayList patternStarts = IntArrayList.of(0);
    // For each word, the last pattern that had it.
    private final IntArrayList lastPatterns = new IntArrayList();

    void add(byte[] text, int start, int end) {
        int pattern = patternCount();
        tokenizer.reset(text, start, end);
        while (tokenizer.next()) {
            int token = tokens.add(text, tokenizer.start(), tokenizer.end() - tokenizer.start());
            if (token + 1 == tokenStarts.size()) {
                tokenizer.forEachTerm(term -> wordsOfTokens.add(words.add(term.bytes, term.offset, term.length)));
                tokenStarts.add(wordsOfTokens.size());
                while (lastPatterns.size() < words.size()) {
                    lastPatterns.add(-1);
                }
            }
            for (int index = tokenStarts.getInt(token); index < tokenStarts.getInt(token + 1); index++) {
                int word = wordsOfTokens.getInt(index);
                if (lastPatterns.set(word, pattern) != pattern) {
                    wordsOfPatterns.add(word);
                }
            }
        }
        patternStarts.add(wordsOfPatterns.size());
    }

    int patternCount() {
        return patternStarts.size() - 1;
    }

    /** Whether further patterns should go into another segment, to bound the memory. */
    boolean isFull() {
        return tokens.size() >= ENOUGH_TOKENS || wordsOfPatterns.size() >= ENOUGH_POSTINGS;
    }

    /** A counting sort by word. */
    WordPostings invert() {
        int[] found = wordsOfPatterns.elements();
        int[] starts = new int[words.size() + 1];
        for (int index = 0; index < wordsOfPatterns.size(); index++) {
            starts[found[index]]++;
        }
        for (int word = 1; word < starts.length; word++) {
            starts[word] += starts[word - 1];
        }
        int[] patterns = new int[wordsOfPatterns.size()];
        for (int pattern = patternCount() - 1; pattern >= 0; pattern--) {
            for (int index = patternStarts.getInt(pattern); index < patternStarts.getInt(pattern + 1); index++) {
                patterns[--starts[found[index]]] = pattern;
            }
        }
        return new WordPostings(words, starts, patterns);
    }
}
