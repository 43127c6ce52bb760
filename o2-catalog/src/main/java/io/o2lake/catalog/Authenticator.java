package io.o2lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Optional;

/** Checks a user's secret, for every port alike. The root user is the only one. */
public final class Authenticator {
    private final String rootUser;
    private final List<HashCode> rootSecrets;

    public Authenticator(String rootUser, List<String> rootSecrets) {
        this.rootUser = rootUser;
        this.rootSecrets = rootSecrets.stream().map(Authenticator::digest).toList();
    }

    /** The user's name as it is recorded, if the secret is one of theirs. */
    public Optional<String> authenticate(String user, String secret) {
        return rootSecrets.contains(digest(secret)) && user.equalsIgnoreCase(rootUser)
                ? Optional.of(rootUser)
                : Optional.empty();
    }

    // Digests compare in the same time whatever the secret's length.
    private static HashCode digest(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }
}
