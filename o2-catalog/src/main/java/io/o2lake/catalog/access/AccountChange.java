package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to set of an account. What is null stays as it is, or gets its default. */
public record AccountChange(
        @Nullable Role role,
        @Nullable StreamPatterns streams,
        @Nullable String firstName,
        @Nullable String lastName,
        @Nullable String password,
        boolean rotateToken) {
    private static final int MAX_NAME_LENGTH = 100;

    public AccountChange {
        checkArgument(
                Stream.of(firstName, lastName)
                        .allMatch(name -> name == null
                                || (name.length() <= MAX_NAME_LENGTH
                                        && CharMatcher.javaIsoControl().matchesNoneOf(name))),
                "A first or last name has at most %s characters, and no control character",
                MAX_NAME_LENGTH);
    }

    public Grant applyTo(Grant grant) {
        return new Grant(requireNonNullElse(role, grant.role()), requireNonNullElse(streams, grant.streams()));
    }

    @Override
    public String toString() {
        return "a change of an account";
    }
}
