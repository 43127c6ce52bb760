package io.o2lake.format.sidecar;

import io.o2lake.format.column.TextTable;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Words and the patterns that have them, in as much of Lucene's interfaces as its writer of postings calls. */
final class WordPostings extends Terms {
    private final TextTable words;
    private final int[] starts;
    private final int[] patterns;

    /** The patterns of word {@code i} ascend from {@code patterns[starts[i]]} to before {@code starts[i + 1]}. */
    WordPostings(TextTable words, int[] starts, int[] patterns) {
        this.words = words;
        this.starts = starts;
        this.patterns = patterns;
    }

    @Override
    public TermsEnum iterator() {
        int[] sorted = IntStream.range(0, words.size()).toArray();
        IntArrays.quickSort(sorted, words::compare);
        return new FilterLeafReader.FilterTermsEnum(TermsEnum.EMPTY) {
            private int position = -1;

            @Override
            public @Nullable BytesRef next() {
                return ++position < sorted.length
                        ? new BytesRef(words.bytes(), words.start(sorted[position]), words.length(sorted[position]))
                        : null;
            }

            @Override
            public PostingsEnum postings(@Nullable PostingsEnum reuse, int flags) {
                return new Patterns(starts[sorted[position]], starts[sorted[position] + 1]);
            }
        };
    }

    private final class Patterns extends PostingsEnum {
        private final int end;
        private int next;
        private int current = -1;

        Patterns(int start, int end) {
            this.next = start;
            this.end = end;
        }

        @Override
        public int nextDoc() {
            current = next < end ? patterns[next++] : NO_MORE_DOCS;
            return current;
        }

        @Override
        public int docID() {
            return current;
        }

        @Override
        public int advance(int target) throws IOException {
            return slowAdvance(target);
        }

        @Override
        public long cost() {
            return (long) end - next;
        }

        @Override
        public int freq() {
            return 1;
        }

        @Override
        public int nextPosition() {
            return -1;
        }

        @Override
        public int startOffset() {
            return -1;
        }

        @Override
        public int endOffset() {
            return -1;
        }

        @Override
        public @Nullable BytesRef getPayload() {
            return null;
        }
    }

    @Override
    public long size() {
        return words.size();
    }

    @Override
    public long getSumTotalTermFreq() {
        return patterns.length;
    }

    @Override
    public long getSumDocFreq() {
        return patterns.length;
    }

    @Override
    public int getDocCount() {
        return (int) Arrays.stream(patterns).distinct().count();
    }

    @Override
    public boolean hasFreqs() {
        return false;
    }

    @Override
    public boolean hasOffsets() {
        return false;
    }

    @Override
    public boolean hasPositions() {
        return false;
    }

    @Override
    public boolean hasPayloads() {
        return false;
    }
}
