package io.o2lake.format.sidecar;

import io.airlift.slice.Slice;
import io.o2lake.format.column.TextTable;
import io.o2lake.format.text.Characters;
import io.o2lake.format.text.Tokenizer;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import java.util.function.Consumer;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;

/** Reads the text of a row group's rows once, and splits it into patterns and id keys. */
public final class TextIndexer {
    public static final int NO_TEXT = 0;

    // Folding makes a token at most half as long again.
    private static final int SURELY_SHORT_BYTES = IdKeys.MAX_WORD_BYTES * 2 / 3;

    private final TextTable patterns = new TextTable(Integer.MAX_VALUE);
    private final int[] rowPatterns;
    private final IdIndexWriter ids;
    private final Tokenizer tokens = new Tokenizer();
    private final BytesRefBuilder pattern = new BytesRefBuilder();
    private final Consumer<BytesRef> addTerm = this::addTerm;
    private int row;
    private final IdKeys keys;

    public TextIndexer(Block text) {
        rowPatterns = new int[text.getPositionCount()];
        ids = new IdIndexWriter(rowPatterns.length * 4);
        keys = new IdKeys(key -> ids.add(key, row));
        VariableWidthBlock values = (VariableWidthBlock) text.getUnderlyingValueBlock();
        Slice raw = values.getRawSlice();
        for (; row < rowPatterns.length; row++) {
            int position = text.getUnderlyingValuePosition(row);
            if (!values.isNull(position)) {
                int start = raw.byteArrayOffset() + values.getRawSliceOffset(position);
                split(raw.byteArray(), start, start + values.getSliceLength(position));
                rowPatterns[row] = patterns.add(pattern.bytes(), 0, pattern.length()) + 1;
            }
        }
    }

    private void split(byte[] text, int start, int end) {
        pattern.clear();
        keys.startText();
        tokens.reset(text, start, end);
        int copiedTo = start;
        for (tokens.passShortWords(SURELY_SHORT_BYTES); tokens.next(); tokens.passShortWords(SURELY_SHORT_BYTES)) {
            int kinds = tokens.kinds();
            if ((kinds & Characters.DIGIT) == 0 && tokens.end() - tokens.start() <= SURELY_SHORT_BYTES) {
                continue;
            }
            pattern.append(text, copiedTo, tokens.start() - copiedTo);
            copiedTo = tokens.end();
            if ((kinds & (Characters.CAPITAL | Characters.NOT_ASCII | Characters.DIGIT)) == Characters.DIGIT) {
                addId(text, tokens.start(), tokens.end(), kinds);
                keys.addAddress(text, tokens.start(), tokens.end());
            } else {
                tokens.forEachTerm(addTerm);
            }
        }
        pattern.append(text, copiedTo, end - copiedTo);
    }

    private void addTerm(BytesRef term) {
        int kinds = IdKeys.kinds(term);
        if (IdKeys.isId(kinds, term.length)) {
            addId(term.bytes, term.offset, term.offset + term.length, kinds);
        } else {
            pattern.append(term);
        }
        pattern.append((byte) ' ');
    }

    private void addId(byte[] folded, int start, int end, int kinds) {
        keys.addTerm(folded, start, end);
        if ((kinds & Characters.NOT_HEX) == 0) {
            pattern.append(IdKeys.HEX_MARK);
        } else {
            keys.addTrigrams(folded, start, end);
            pattern.append(IdKeys.MIXED_MARK);
        }
    }

    /** Each row's pattern, numbered from 1, or {@link #NO_TEXT}. */
    public int[] rowPatterns() {
        return rowPatterns;
    }

    TextTable patterns() {
        return patterns;
    }

    IdIndexWriter ids() {
        return ids;
    }
}
