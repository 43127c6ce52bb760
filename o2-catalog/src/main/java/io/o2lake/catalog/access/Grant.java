package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;

/** What an account may do in one organization. */
public record Grant(Role role, StreamPatterns streams) {
    public Grant {
        checkArgument(
                role != Role.ADMIN || streams.coversAll(),
                "An admin cannot be limited to some streams, as they could lift the limit themselves");
    }
}
