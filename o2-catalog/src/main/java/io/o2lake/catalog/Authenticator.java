package io.o2lake.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.PasswordChecks;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.Tokens;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Checks a password or token, for every port alike. Safe for many threads. */
public final class Authenticator {
    private static final int MAX_NAME_LENGTH = 255;

    private final Directory directory;
    private final List<String> rootSecretHashes;
    private final PasswordChecks passwords = new PasswordChecks(Ticker.systemTicker());

    /** The root user's secrets, of which their password is the first, are given at each start and never stored. */
    public Authenticator(Directory directory, List<String> rootSecrets) {
        this.directory = directory;
        this.rootSecretHashes = rootSecrets.stream().map(Tokens::hash).toList();
    }

    /** For a server that has no accounts. */
    public Authenticator(String rootUser, List<String> rootSecrets) {
        this(new Directory(rootUser, _ -> Optional.empty()), rootSecrets);
    }

    public Directory directory() {
        return directory;
    }

    /** It changes with the account's password or token, and is empty once the account is gone. */
    public Optional<String> secretHash(Roster roster, String name) {
        return roster.isRoot(name)
                ? rootSecretHashes.stream().findFirst()
                : roster.account(name).map(Member::secretHash);
    }

    /**
     * Never blocks, and is complete at once for a secret that has worked before. A token says itself whose it is, so the
     * user beside one may be anything. The result may fail with {@link TooManyFailuresException}.
     */
    public CompletableFuture<Optional<Principal>> authenticate(String user, String secret, InetSocketAddress from) {
        // Before a refusal, which senders do not retry, ask the catalog: another node may just have made the account.
        return CompletableFuture.completedFuture(directory.roster())
                .thenCompose(roster -> check(roster, user, secret, from)
                        .thenCompose(found -> found.isPresent()
                                ? CompletableFuture.completedFuture(found)
                                : directory.recheck().thenCompose(later -> check(later, user, secret, from))));
    }

    private CompletableFuture<Optional<Principal>> check(
            Roster roster, String user, String secret, InetSocketAddress from) {
        if (Tokens.isToken(secret)) {
            String hash = Tokens.hash(secret);
            return CompletableFuture.completedFuture(
                    rootSecretHashes.contains(hash) ? Optional.of(roster.root()) : roster.ofToken(hash));
        }
        CompletableFuture<Boolean> isRight;
        String name = Ascii.truncate(user, MAX_NAME_LENGTH, "").toLowerCase(Locale.ROOT);
        if (roster.isRoot(user)) {
            name = roster.root().name();
            isRight = passwords.check(name, "", secret, given -> rootSecretHashes.contains(Tokens.hash(given)), from);
        } else {
            // A name that nobody has is treated alike, so that no reply tells which exist.
            String stored = roster.account(name)
                    .filter(account -> account.kind() == AccountKind.USER)
                    .map(Member::secretHash)
                    .orElse(Passwords.NONE);
            isRight = passwords.check(name, stored, secret, given -> Passwords.matches(given, stored), from);
        }
        Principal principal = roster.principal(name);
        return isRight.thenApply(right -> right ? Optional.of(principal) : Optional.empty());
    }
}
