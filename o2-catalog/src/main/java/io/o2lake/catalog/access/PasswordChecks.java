package io.o2lake.catalog.access;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.airlift.log.Logger;
import io.o2lake.catalog.Secrets;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Remembers what slow hashes found, and limits how many passwords can be tried. Safe for many threads.
 *
 * <p>While a limit holds, a right password is turned away like a wrong one, or guessing could go on at full speed against
 * what is remembered. So that this does not lock out those who know it, a connection that has signed in is not limited,
 * an address that has is limited only by its own failures, and the same wrong password counts once.
 */
public final class PasswordChecks {
    private static final Logger log = Logger.get(PasswordChecks.class);

    private static final int MAX_REMEMBERED = 20_000;
    private static final int MAX_WAITING_HASHES = 64;
    private static final int IPV6_NETWORK_BYTES = 8;

    /** One address alone never uses up an account's limit. */
    private enum Limit {
        ACCOUNT_AT_ADDRESS(10, 15),
        ACCOUNT(30, 2),
        ADDRESS(30, 2);

        private final int burst;
        private final int secondsPerGuess;

        Limit(int burst, int secondsPerGuess) {
            this.burst = burst;
            this.secondsPerGuess = secondsPerGuess;
        }

        Allowance newAllowance(long now) {
            // The last guess is the one that overdraws it.
            return new Allowance(Duration.ofSeconds((burst - 1L) * secondsPerGuess), now);
        }
    }

    private record Counted(Limit limit, String account, String address) {}

    private record Connection(String account, InetSocketAddress from) {}

    private final String salt = Secrets.generate();
    private final Cache<HashCode, CompletableFuture<Boolean>> verdicts = newCache();
    private final Cache<Connection, HashCode> signedInConnections = newCache();
    private final Cache<Counted, Boolean> signedInAddresses = newCache();
    private final Cache<Counted, Allowance> allowances = newCache();
    private final Executor hasher = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(MAX_WAITING_HASHES), daemonThreadsNamed("passwords"));
    private final Ticker ticker;

    public PasswordChecks(Ticker ticker) {
        this.ticker = ticker;
    }

    private static <K, V> Cache<K, V> newCache() {
        return CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();
    }

    /**
     * Never blocks.
     *
     * @param storedHash changes with the account's password
     * @param isRight the slow check
     * @throws TooManyFailuresException if the password may not be tried now
     */
    public CompletableFuture<Boolean> check(
            String account, String storedHash, String password, Predicate<String> isRight, InetSocketAddress from) {
        HashCode offer = Hashing.sha256()
                .hashString(salt + account.length() + ":" + account + storedHash + ":" + password, UTF_8);
        Connection connection = new Connection(account, from);
        if (offer.equals(signedInConnections.getIfPresent(connection))) {
            return CompletableFuture.completedFuture(true);
        }
        // Behind a proxy, the next to use a connection may be someone else.
        signedInConnections.invalidate(connection);
        Counted atAddress = new Counted(Limit.ACCOUNT_AT_ADDRESS, account, address(from.getAddress()));
        return verdict(offer, atAddress, () -> isRight.test(password)).thenApply(right -> {
            if (right) {
                signedInConnections.put(connection, offer);
                signedInAddresses.put(atAddress, true);
            }
            return right;
        });
    }

    private synchronized CompletableFuture<Boolean> verdict(
            HashCode offer, Counted atAddress, Supplier<Boolean> isRight) {
        CompletableFuture<Boolean> known = verdicts.getIfPresent(offer);
        if (known != null && known.isCompletedExceptionally()) {
            known = null;
        }
        if (known != null && !known.getNow(true)) {
            return known;
        }
        List<Counted> limits = signedInAddresses.getIfPresent(atAddress) != null
                ? List.of(atAddress)
                : List.of(
                        atAddress,
                        new Counted(Limit.ACCOUNT, atAddress.account(), ""),
                        new Counted(Limit.ADDRESS, "", atAddress.address()));
        long wait = waitSeconds(limits);
        if (wait > 0) {
            throw new TooManyFailuresException(wait);
        }
        if (known != null) {
            return known;
        }
        CompletableFuture<Boolean> hashed;
        try {
            hashed = CompletableFuture.supplyAsync(isRight, hasher);
        } catch (RejectedExecutionException _) {
            throw new TooManyFailuresException(1);
        }
        // Counted before the result is known, or guesses that are sent together would all pass.
        count(limits, 1);
        CompletableFuture<Boolean> verdict = hashed.thenApply(right -> {
            if (right) {
                count(limits, -1);
            } else if (waitSeconds(limits) > 0) {
                // The name is left out: it may be a password that was typed in the wrong place.
                log.warn("Slowing sign-ins from %s after repeated wrong passwords", atAddress.address());
            }
            return right;
        });
        verdicts.put(offer, verdict);
        return verdict;
    }

    private long waitSeconds(List<Counted> limits) {
        long now = ticker.read();
        return allowances.getAllPresent(limits).values().stream()
                .mapToLong(allowance -> allowance.waitSeconds(now))
                .max()
                .orElse(0);
    }

    private void count(List<Counted> limits, int guesses) {
        long now = ticker.read();
        for (Counted counted : limits) {
            allowances
                    .asMap()
                    .computeIfAbsent(counted, _ -> counted.limit().newAllowance(now))
                    .take(TimeUnit.SECONDS.toNanos((long) guesses * counted.limit().secondsPerGuess), now);
        }
    }

    /** Whoever has one IPv6 address has its whole network. */
    private static String address(InetAddress address) {
        return address instanceof Inet6Address
                ? HexFormat.of()
                                .formatHex(address.getAddress(), 0, IPV6_NETWORK_BYTES)
                                .replaceAll("....", "$0:") + ":/64"
                : address.getHostAddress();
    }
}
