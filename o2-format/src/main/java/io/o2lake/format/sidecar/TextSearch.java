package io.o2lake.format.sidecar;

import io.o2lake.format.RowGroupLimits;
import io.o2lake.format.text.Characters;
import io.o2lake.format.text.QueryTerm;
import io.o2lake.format.text.TextQuery;
import io.o2lake.format.text.Tokenizer;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/** Narrows a query to the rows of one row group that may match it. For one query on one thread. */
public final class TextSearch {
    /** The rows that match, and a superset that the matcher must decide. */
    public record Candidates(FixedBitSet certain, FixedBitSet possible) {}

    /** Looks up the blocks that may hold an id key. */
    interface IdLookup {
        long blocks(long key) throws IOException;
    }

    private final PatternIndex patterns;
    private final IdLookup ids;
    private final LongArrayList pendingKeys = new LongArrayList();
    private final IdKeys keys = new IdKeys(pendingKeys::add);
    private final FixedBitSet certain;
    private final FixedBitSet possible;

    private TextSearch(PatternIndex patterns, IdLookup ids) {
        this.patterns = patterns;
        this.ids = ids;
        this.certain = patterns.rows(patterns.all());
        this.possible = certain.clone();
    }

    static Candidates search(TextQuery query, PatternIndex patterns, IdLookup ids) throws IOException {
        TextSearch search = new TextSearch(patterns, ids);
        for (QueryTerm term : query.terms()) {
            search.require(term);
        }
        search.certain.and(search.possible);
        return new Candidates(search.certain, search.possible);
    }

    private void require(QueryTerm term) throws IOException {
        BytesRef text = term.folded();
        if (term.isPhrase()) {
            certain.clear();
        }
        Tokenizer tokens = new Tokenizer();
        tokens.reset(text.bytes, 0, text.length);
        keys.startText();
        while (tokens.next() && !possible.scanIsEmpty()) {
            BytesRef token = new BytesRef(text.bytes, tokens.start(), tokens.end() - tokens.start());
            boolean openStart = term.hasOpenStart() && tokens.start() == 0;
            boolean openEnd = term.hasOpenEnd() && tokens.end() == text.length;
            if (openStart || openEnd) {
                requireFragment(token, tokens.kinds(), openStart, openEnd);
            } else if (IdKeys.isId(tokens.kinds(), token.length)) {
                requireId(token, tokens.kinds());
            } else {
                FixedBitSet rows = patterns.rows(patterns.having(token));
                certain.and(rows);
                possible.and(rows);
            }
        }
    }

    private void requireId(BytesRef id, int kinds) throws IOException {
        certain.clear();
        keys.addTerm(id.bytes, id.offset, id.offset + id.length);
        keys.addAddress(id.bytes, id.offset, id.offset + id.length);
        keepBlocksWithKeys(possible);
        if (!possible.scanIsEmpty()) {
            BytesRef mark = (kinds & Characters.NOT_HEX) == 0 ? IdKeys.HEX_MARK : IdKeys.MIXED_MARK;
            possible.and(patterns.rows(patterns.having(mark)));
        }
    }

    /** A wildcard's text may lie in a word, which the dictionary decides, or in an id, which it cannot. */
    private void requireFragment(BytesRef fragment, int kinds, boolean openStart, boolean openEnd) throws IOException {
        FixedBitSet rows = patterns.rows(patterns.having(IdKeys.MIXED_MARK));
        keys.addTrigrams(fragment.bytes, fragment.offset, fragment.offset + fragment.length);
        keepBlocksWithKeys(rows);
        if ((kinds & Characters.NOT_HEX) == 0) {
            rows.or(patterns.rows(patterns.having(IdKeys.HEX_MARK)));
        }

        if (IdKeys.isId(kinds, fragment.length)) {
            certain.clear();
        } else {
            FixedBitSet inWords = patterns.rows(patterns.havingFragment(fragment, openStart, openEnd));
            certain.and(inWords);
            rows.or(inWords);
        }
        possible.and(rows);
    }

    private void keepBlocksWithKeys(FixedBitSet rows) throws IOException {
        for (int index = 0; index < pendingKeys.size() && !rows.scanIsEmpty(); index++) {
            RowGroupLimits.retainBlocks(rows, ids.blocks(pendingKeys.getLong(index)));
        }
        pendingKeys.clear();
    }
}
