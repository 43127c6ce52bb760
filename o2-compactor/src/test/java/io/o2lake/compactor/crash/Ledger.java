package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.o2lake.catalog.StreamName;
import io.o2lake.ingester.TestingLake;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the lake owes its users: every row that was sent, by the text of its unique column {@code v}. */
record Ledger(Map<String, Row> rows) {
    static final List<String> STREAMS = List.of("plain", "parted", "brief");

    enum Fate {
        KEPT,
        /** Its request, or its stream's deletion, has had no answer: the request's rows are all there or none is. */
        UNDECIDED,
        EXPIRING,
        /** Refused, deleted or expired. */
        GONE
    }

    record Row(String stream, int request, boolean old, Fate fate) {}

    Ledger copy() {
        return new Ledger(new HashMap<>(rows));
    }

    /** What is gone stays so. */
    void decide(Predicate<Row> which, Fate fate) {
        rows.replaceAll((_, row) -> row.fate() != Fate.GONE && which.test(row)
                ? new Row(row.stream(), row.request(), row.old(), fate)
                : row);
    }

    void verify(TestingLake lake) throws IOException {
        assertThat(lake.lake().catalog().streams().names("default"))
                .map(StreamName::name)
                .isSubsetOf(STREAMS);
        for (String stream : STREAMS) {
            List<String> found = lake.lake()
                            .catalog()
                            .streams()
                            .find(new StreamName("default", stream))
                            .isPresent()
                    ? lake.column(stream, "v")
                    : List.of();
            Map<String, Row> sent = Maps.filterValues(rows, row -> row.stream().equals(stream));
            Set<String> distinct = new HashSet<>(found);
            assertThat(found).as("doubled in %s", stream).doesNotHaveDuplicates();
            assertThat(Sets.difference(having(sent, row -> row.fate() == Fate.KEPT), distinct))
                    .as("lost from %s", stream)
                    .isEmpty();
            assertThat(Sets.difference(distinct, having(sent, row -> row.fate() != Fate.GONE)))
                    .as("revived in %s", stream)
                    .isEmpty();
            for (String value : Sets.intersection(having(sent, row -> row.fate() == Fate.UNDECIDED), distinct)) {
                assertThat(distinct)
                        .as("a part of a request in %s", stream)
                        .containsAll(having(
                                sent,
                                row -> row.fate() == Fate.UNDECIDED
                                        && row.request() == sent.get(value).request()));
            }
        }
    }

    private static Set<String> having(Map<String, Row> rows, Predicate<Row> which) {
        return Maps.filterValues(rows, which::test).keySet();
    }
}
