package io.o2lake.format.text;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import java.util.List;

/** Text that occurs anywhere. */
public final class Substring implements TextCondition {
    private final Slice wanted;
    private final QueryTerm term;
    private final boolean ignoreCase;

    public Substring(String text, boolean ignoreCase) {
        this.wanted = utf8Slice(text);
        this.term = QueryTerm.fragment(text);
        this.ignoreCase = ignoreCase;
    }

    @Override
    public boolean matches(Slice text) {
        if (wanted.length() == 0) {
            return true;
        }
        return ignoreCase
                ? term.occursIn(text.byteArray(), text.byteArrayOffset(), text.byteArrayOffset() + text.length())
                : text.indexOf(wanted) >= 0;
    }

    @Override
    public List<QueryTerm> terms() {
        return List.of(term);
    }
}
