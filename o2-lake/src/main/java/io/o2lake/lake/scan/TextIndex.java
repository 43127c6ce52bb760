package io.o2lake.lake.scan;

import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextQuery;
import java.util.List;
import java.util.Optional;

/** The index of some rows' {@code _text}. */
interface TextIndex {
    TextIndex NONE = (_, _) -> Optional.empty();

    /** Empty if there is no usable index of exactly those columns. */
    Optional<TextSearch.Candidates> search(TextQuery query, List<String> textSources);
}
