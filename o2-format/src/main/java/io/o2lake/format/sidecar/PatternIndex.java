package io.o2lake.format.sidecar;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.RowGroupLimits;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** One row group's words, in memory. Sets of patterns are bit sets by pattern number. Safe for many threads. */
public final class PatternIndex {
    static final String WORDS = "words";

    private static final int READER_OVERHEAD_BYTES = 32 * 1024;

    private final @Nullable Terms words;
    private final int patternCount;
    // Rows lie in runs of one pattern: run i has pattern runPatterns[i] and ends before row runEnds[i].
    private final int[] runPatterns;
    private final int[] runEnds;
    private final int rowCount;
    private final int retainedBytes;

    PatternIndex(byte[] stored, int rowCount) throws IOException {
        ByteArrayDataInput in = new ByteArrayDataInput(stored);
        // The directory and its reader hold only heap memory, so they need no closing.
        Directory directory = new ByteBuffersDirectory();
        for (int files = in.readVInt(); files > 0; files--) {
            try (IndexOutput file = directory.createOutput(in.readString(), IOContext.DEFAULT)) {
                file.copyBytes(in, in.readVLong());
            }
        }
        DirectoryReader reader = DirectoryReader.open(directory);
        this.words = MultiTerms.getTerms(reader, WORDS);
        this.patternCount = reader.maxDoc();
        this.rowCount = rowCount;

        int[] rowPatterns = new int[rowCount];
        for (int plane = in.getPosition(), shift = 0; plane < stored.length; plane += rowCount, shift += 8) {
            for (int row = 0; row < rowCount; row++) {
                rowPatterns[row] |= (stored[plane + row] & 0xFF) << shift;
            }
        }
        this.runEnds = IntStream.rangeClosed(1, rowCount)
                .filter(row -> row == rowCount || rowPatterns[row] != rowPatterns[row - 1])
                .toArray();
        this.runPatterns =
                Arrays.stream(runEnds).map(end -> rowPatterns[end - 1]).toArray();
        this.retainedBytes = in.getPosition() + runEnds.length * 2 * Integer.BYTES + READER_OVERHEAD_BYTES;
    }

    public int retainedBytes() {
        return retainedBytes;
    }

    /** Every pattern, which is every row that has text. */
    FixedBitSet all() {
        FixedBitSet patterns = new FixedBitSet(patternCount + 1);
        patterns.set(0, patternCount + 1);
        patterns.clear(TextIndexer.NO_TEXT);
        return patterns;
    }

    FixedBitSet none() {
        return new FixedBitSet(patternCount + 1);
    }

    /** The patterns with a word, or with the mark of an id. */
    FixedBitSet having(BytesRef word) throws IOException {
        FixedBitSet patterns = new FixedBitSet(patternCount + 1);
        TermsEnum terms = terms();
        if (terms.seekExact(word)) {
            collect(terms, patterns);
        }
        return patterns;
    }

    /** The patterns with a word that holds the text, and more before or after it where that end is open. */
    FixedBitSet havingFragment(BytesRef text, boolean openStart, boolean openEnd) throws IOException {
        if (openStart) {
            Slice wanted = slice(text);
            return havingAny(term -> openEnd ? slice(term).indexOf(wanted) >= 0 : StringHelper.endsWith(term, text));
        }
        FixedBitSet patterns = none();
        TermsEnum terms = terms();
        BytesRef term = terms.seekCeil(text) == TermsEnum.SeekStatus.END ? null : terms.term();
        for (; term != null && StringHelper.startsWith(term, text); term = terms.next()) {
            collect(terms, patterns);
        }
        return patterns;
    }

    /** The patterns with a word that passes. It goes through the whole dictionary. */
    FixedBitSet havingAny(Predicate<BytesRef> test) throws IOException {
        FixedBitSet patterns = none();
        TermsEnum terms = terms();
        for (BytesRef term = terms.next(); term != null; term = terms.next()) {
            if (test.test(term) && !term.equals(IdKeys.MIXED_MARK) && !term.equals(IdKeys.HEX_MARK)) {
                collect(terms, patterns);
            }
        }
        return patterns;
    }

    private TermsEnum terms() throws IOException {
        return words == null ? TermsEnum.EMPTY : words.iterator();
    }

    private static Slice slice(BytesRef bytes) {
        return Slices.wrappedBuffer(bytes.bytes, bytes.offset, bytes.length);
    }

    private static void collect(TermsEnum term, FixedBitSet patterns) throws IOException {
        PostingsEnum postings = term.postings(null, PostingsEnum.NONE);
        for (int document = postings.nextDoc();
                document != DocIdSetIterator.NO_MORE_DOCS;
                document = postings.nextDoc()) {
            patterns.set(document + 1);
        }
    }

    /** The rows of some patterns within some blocks. */
    FixedBitSet rows(FixedBitSet patterns, long blocks) {
        FixedBitSet rows = new FixedBitSet(rowCount);
        if (blocks != 0 && !patterns.scanIsEmpty()) {
            for (int run = 0; run < runEnds.length; run++) {
                if (patterns.get(runPatterns[run])) {
                    rows.set(run == 0 ? 0 : runEnds[run - 1], runEnds[run]);
                }
            }
            RowGroupLimits.retainBlocks(rows, blocks);
        }
        return rows;
    }
}
