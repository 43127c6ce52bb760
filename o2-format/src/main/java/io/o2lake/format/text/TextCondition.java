package io.o2lake.format.text;

import io.airlift.slice.Slice;
import java.util.List;

/** A test of one text. The engine's functions and the scan share these, so they cannot disagree. Safe for many threads. */
public interface TextCondition {
    boolean matches(Slice text);

    /** What every matching text has in it, whatever its case. An index narrows a search by these. */
    List<QueryTerm> terms();

    /** Whether a text that has all the terms matches. */
    default boolean isDecidedByTerms() {
        return false;
    }
}
