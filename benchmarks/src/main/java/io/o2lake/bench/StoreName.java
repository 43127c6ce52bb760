package io.o2lake.bench;

import java.util.Locale;

/** The stores, in the order in which they run. */
enum StoreName {
    O2,
    VICTORIALOGS,
    OPENSEARCH,
    DUCKDB;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
