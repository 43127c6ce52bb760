package io.o2lake.lake.scan;

import java.io.IOException;
import java.util.List;

/** Some of a scan's rows. A {@link Run} can be read, and anything else divides into further units. */
public sealed interface Unit permits Run, Unit.Branch {
    /** No row is earlier. */
    long minMicros();

    /** No row is later. */
    long maxMicros();

    /** How many rows it has before any filter, or 0 if that is not known. */
    long rowCount();

    non-sealed interface Branch extends Unit {
        /** May read a footer or call an ingester. */
        List<Unit> divide() throws IOException;
    }
}
