package io.o2lake.scheduler.write;

import java.util.Optional;

/** As at ingest, a row or sample that cannot be stored costs only itself. */
final class Refused {
    private long count;
    private String firstReason = "";

    void add(int more, String reason) {
        firstReason = count == 0 ? reason : firstReason;
        count += more;
    }

    Optional<String> describe() {
        return count == 0
                ? Optional.empty()
                : Optional.of("%s of its rows or samples were not stored. The first: %s".formatted(count, firstReason));
    }
}
