package io.o2lake.lake.scan;

import io.o2lake.format.sidecar.SecondCounts;
import io.o2lake.format.sidecar.TextSearch;
import io.o2lake.format.text.TextCondition;
import java.util.List;
import java.util.Optional;

/** The sidecar of some rows. It only ever narrows a search, so where it cannot help it says nothing. */
interface RowIndex {
    long ALL_BLOCKS = -1;

    RowIndex NONE = new RowIndex() {};

    /** Empty if there is no usable index of exactly those columns' text. */
    default Optional<TextSearch.Candidates> search(TextCondition condition, List<String> textSources) {
        return Optional.empty();
    }

    default Optional<SecondCounts> secondCounts() {
        return Optional.empty();
    }

    /** One bit for each block of rows in which the column may have one of the values. */
    default long blocksWithAny(String column, List<String> values) {
        return ALL_BLOCKS;
    }
}
