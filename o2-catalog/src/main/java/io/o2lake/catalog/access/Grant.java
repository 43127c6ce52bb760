package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.stream.Stream;

/** What an account may do in one organization. */
public record Grant(Role role, StreamPatterns streams) {
    public Grant {
        checkArgument(
                role != Role.ADMIN || streams.coversAll(),
                "An admin cannot be limited to some streams, as they could lift the limit themselves");
    }

    /** Patterns are compared as they are written. */
    boolean includes(Grant other) {
        return Stream.of(Right.values()).allMatch(right -> role.has(right) || !other.role.has(right))
                && (streams.coversAll() || streams.list().containsAll(other.streams.list()));
    }
}
