package io.o2lake.format.sidecar;

import io.o2lake.format.text.Characters;
import io.o2lake.format.text.FuzzyTerm;
import io.o2lake.format.text.QueryTerm;
import io.o2lake.format.text.TextCondition;
import io.o2lake.format.text.Tokenizer;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/**
 * Narrows a condition to the rows of one row group that may match it. Words narrow the patterns, which are few, and
 * only what is left of those is turned into rows. For one condition on one thread.
 */
public final class TextSearch {
    /** The rows that match, and a superset that the matcher must decide. */
    public record Candidates(FixedBitSet certain, FixedBitSet possible) {}

    /** Looks up the blocks that may hold an id key. */
    interface IdLookup {
        long blocks(long key) throws IOException;
    }

    /** Text that may be in the words of some patterns, or in the ids of others, which only certain blocks have. */
    private record Either(FixedBitSet anywhere, FixedBitSet inBlocks, long blocks) {}

    private final PatternIndex patterns;
    private final IdLookup ids;
    private final LongArrayList pendingKeys = new LongArrayList();
    private final IdKeys keys = new IdKeys(pendingKeys::add);
    private final FixedBitSet certain;
    private final FixedBitSet possible;
    private final List<Either> choices = new ArrayList<>();
    private long blocks = IdIndex.ALL_BLOCKS;

    private TextSearch(PatternIndex patterns, IdLookup ids) {
        this.patterns = patterns;
        this.ids = ids;
        this.certain = patterns.all();
        this.possible = patterns.all();
    }

    static Candidates search(TextCondition condition, PatternIndex patterns, IdLookup ids) throws IOException {
        TextSearch search = new TextSearch(patterns, ids);
        if (condition instanceof FuzzyTerm fuzzy) {
            search.requireNear(fuzzy);
        } else if (!condition.isDecidedByTerms()) {
            search.certain.clear();
        }
        for (QueryTerm term : condition.terms()) {
            search.require(term);
        }
        return search.toRows();
    }

    private Candidates toRows() {
        FixedBitSet rows = patterns.rows(possible, blocks);
        for (Either choice : choices) {
            FixedBitSet either = patterns.rows(choice.anywhere(), blocks);
            either.or(patterns.rows(choice.inBlocks(), blocks & choice.blocks()));
            rows.and(either);
        }
        return new Candidates(
                certain.equals(possible) && choices.isEmpty() ? rows : patterns.rows(certain, blocks), rows);
    }

    private void require(QueryTerm term) throws IOException {
        BytesRef text = term.folded();
        if (term.isPhrase()) {
            certain.clear();
        }
        Tokenizer tokens = new Tokenizer();
        tokens.reset(text.bytes, 0, text.length);
        keys.startText();
        while (tokens.next() && blocks != 0 && !possible.scanIsEmpty()) {
            BytesRef token = new BytesRef(text.bytes, tokens.start(), tokens.end() - tokens.start());
            boolean openStart = term.hasOpenStart() && tokens.start() == 0;
            boolean openEnd = term.hasOpenEnd() && tokens.end() == text.length;
            if (openStart || openEnd) {
                requireFragment(token, tokens.kinds(), openStart, openEnd);
            } else if (IdKeys.isId(tokens.kinds(), token.length)) {
                requireId(token, tokens.kinds());
            } else {
                FixedBitSet having = patterns.having(token);
                certain.and(having);
                possible.and(having);
            }
        }
    }

    private void requireId(BytesRef id, int kinds) throws IOException {
        certain.clear();
        possible.and(patterns.having((kinds & Characters.NOT_HEX) == 0 ? IdKeys.HEX_MARK : IdKeys.MIXED_MARK));
        keys.addTerm(id.bytes, id.offset, id.offset + id.length);
        keys.addAddress(id.bytes, id.offset, id.offset + id.length);
        blocks = blocksWithKeys(possible);
    }

    /** A wildcard's text may lie in a word, which the dictionary decides, or in an id, which it cannot. */
    private void requireFragment(BytesRef fragment, int kinds, boolean openStart, boolean openEnd) throws IOException {
        FixedBitSet anywhere = IdKeys.isId(kinds, fragment.length)
                ? patterns.none()
                : patterns.havingFragment(fragment, openStart, openEnd);
        certain.and(anywhere);
        if ((kinds & Characters.NOT_HEX) == 0) {
            anywhere.or(patterns.having(IdKeys.HEX_MARK));
        }
        FixedBitSet inIds = patterns.having(IdKeys.MIXED_MARK);
        inIds.and(possible);
        inIds.andNot(anywhere);
        keys.addTrigrams(fragment.bytes, fragment.offset, fragment.offset + fragment.length);
        long withTrigrams = blocksWithKeys(inIds);
        if (withTrigrams == 0) {
            possible.and(anywhere);
        } else {
            choices.add(new Either(anywhere, inIds, withTrigrams));
        }
    }

    private void requireNear(FuzzyTerm fuzzy) throws IOException {
        FixedBitSet near = patterns.havingAny(fuzzy::isNear);
        certain.and(near);
        near.or(patterns.having(IdKeys.MIXED_MARK));
        if (fuzzy.mayBeNearHex()) {
            near.or(patterns.having(IdKeys.HEX_MARK));
        }
        possible.and(near);
    }

    /** The blocks that may have all pending keys. Nothing is read if no pattern is left to care. */
    private long blocksWithKeys(FixedBitSet interested) throws IOException {
        long found = interested.scanIsEmpty() ? 0 : blocks;
        for (int index = 0; index < pendingKeys.size() && found != 0; index++) {
            found &= ids.blocks(pendingKeys.getLong(index));
        }
        pendingKeys.clear();
        return found;
    }
}
