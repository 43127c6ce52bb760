package io.o2lake.catalog.access;

import io.o2lake.catalog.StreamName;
import java.util.Optional;

/** Whoever signed in. */
public record Principal(String name, boolean isRoot) {
    /** Whether the right holds for the organization, or at least for some of its streams. */
    public boolean may(Right right, String org) {
        return isRoot;
    }

    public boolean may(Right right, StreamName stream) {
        return isRoot;
    }

    /** The organization that a call means when it names none. */
    public Optional<String> homeOrganization() {
        return Optional.of("default");
    }
}
