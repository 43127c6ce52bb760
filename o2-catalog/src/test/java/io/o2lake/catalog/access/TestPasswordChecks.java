package io.o2lake.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestPasswordChecks {
    private static final String RIGHT = "right";

    private enum Outcome {
        IN,
        WRONG,
        SLOWED
    }

    private final FakeTicker ticker = new FakeTicker();
    private final PasswordChecks checks = new PasswordChecks(ticker);
    private final AtomicInteger hashes = new AtomicInteger();
    private int lastPort;
    private int lastGuess;

    /** Only a value: nothing connects to it. */
    private InetSocketAddress newConnection(int host) {
        return new InetSocketAddress(InetAddress.ofLiteral("192.0.2." + host), ++lastPort);
    }

    private Outcome offer(String account, String password, InetSocketAddress from) {
        try {
            return checks.check(account, "stored", password, this::hash, from).join() ? Outcome.IN : Outcome.WRONG;
        } catch (TooManyFailuresException e) {
            assertThat(e.retryAfterSeconds()).isBetween(1L, 15L);
            return Outcome.SLOWED;
        }
    }

    private boolean hash(String password) {
        hashes.incrementAndGet();
        return password.equals(RIGHT);
    }

    /** How many guesses are answered before the first is turned away. */
    private int guess(Supplier<String> account, Supplier<InetSocketAddress> from) {
        int count = 0;
        while (count < 1000 && offer(account.get(), "guess" + lastGuess++, from.get()) == Outcome.WRONG) {
            count++;
        }
        return count;
    }

    private int guessFrom(int host) {
        return guess(() -> "shipper", () -> newConnection(host));
    }

    @Test
    void aPasswordIsHashedOnceForAllConnections() {
        CompletableFuture<Boolean> slow = new CompletableFuture<>();
        List<CompletableFuture<Boolean>> together = IntStream.range(0, 200)
                .mapToObj(_ ->
                        checks.check("shipper", "stored", RIGHT, given -> slow.join() && hash(given), newConnection(1)))
                .toList();
        slow.complete(true);
        assertThat(together).allMatch(CompletableFuture::join);
        assertThat(checks.check("shipper", "stored", RIGHT, this::hash, newConnection(2)))
                .isCompletedWithValue(true);
        assertThat(hashes).hasValue(1);
    }

    @Test
    void whatIsRememberedEndsWithThePassword() {
        InetSocketAddress connection = newConnection(1);
        assertThat(offer("shipper", RIGHT, connection)).isEqualTo(Outcome.IN);
        assertThat(checks.check("shipper", "changed", RIGHT, _ -> false, connection)
                        .join())
                .isFalse();
        assertThat(checks.check("other", "stored", RIGHT, _ -> false, connection)
                        .join())
                .isFalse();
    }

    @Test
    void guessesAreSlowedAndARightOneLooksNoDifferent() {
        assertThat(offer("shipper", RIGHT, newConnection(1))).isEqualTo(Outcome.IN);
        assertThat(guessFrom(66)).isEqualTo(10);
        assertThat(offer("shipper", RIGHT, newConnection(66))).isEqualTo(Outcome.SLOWED);
        assertThat(hashes).hasValue(11);

        ticker.advanceSeconds(15);
        assertThat(guessFrom(66)).isOne();
        ticker.advanceSeconds(15);
        assertThat(offer("shipper", RIGHT, newConnection(66))).isEqualTo(Outcome.IN);
    }

    @Test
    void guessesThatAreSentTogetherCountAtOnce() {
        CompletableFuture<Boolean> slow = new CompletableFuture<>();
        List<CompletableFuture<Boolean>> waiting = IntStream.range(0, 10)
                .mapToObj(index ->
                        checks.check("shipper", "stored", "guess" + index, _ -> slow.join(), newConnection(66)))
                .toList();
        assertThat(offer("shipper", "one more", newConnection(66))).isEqualTo(Outcome.SLOWED);
        slow.complete(false);
        assertThat(waiting).noneMatch(CompletableFuture::join);
    }

    @Test
    void oneStrangerNeverLocksOutAShipperEvenOneThatIsNew() {
        for (int second = 0; second < 600; second++) {
            guessFrom(66);
            ticker.advanceSeconds(1);
        }
        assertThat(offer("shipper", RIGHT, newConnection(1))).isEqualTo(Outcome.IN);
    }

    @Test
    void manyStrangersShareOneLimitThatSparesAnAddressWhichHasSignedIn() {
        assertThat(offer("shipper", RIGHT, newConnection(1))).isEqualTo(Outcome.IN);
        assertThat(guess(() -> "shipper", () -> newConnection(10 + lastPort % 200)))
                .isEqualTo(30);
        assertThat(offer("shipper", RIGHT, newConnection(2))).isEqualTo(Outcome.SLOWED);
        assertThat(offer("shipper", RIGHT, newConnection(1))).isEqualTo(Outcome.IN);
        assertThat(offer("other", RIGHT, newConnection(2))).isEqualTo(Outcome.IN);
    }

    @Test
    void aStrangerAtTheShippersAddressSparesItsConnectionButCannotGuessThroughIt() {
        InetSocketAddress connection = newConnection(1);
        assertThat(offer("shipper", RIGHT, connection)).isEqualTo(Outcome.IN);
        assertThat(guessFrom(1)).isEqualTo(10);
        assertThat(offer("shipper", RIGHT, connection)).isEqualTo(Outcome.IN);

        assertThat(offer("shipper", "through a proxy", connection)).isEqualTo(Outcome.SLOWED);
        assertThat(offer("shipper", RIGHT, connection)).isEqualTo(Outcome.SLOWED);
    }

    @Test
    void aShipperWithAnOldPasswordCountsOnce() {
        for (int request = 0; request < 100; request++) {
            assertThat(offer("shipper", "old", newConnection(1))).isEqualTo(Outcome.WRONG);
        }
        assertThat(offer("shipper", RIGHT, newConnection(1))).isEqualTo(Outcome.IN);
        assertThat(hashes).hasValue(2);
    }

    @Test
    void oneAddressCannotTryManyAccountsNorOneNetworkManyAddresses() {
        assertThat(guess(() -> "user" + lastGuess, () -> newConnection(66))).isEqualTo(30);
        assertThat(guess(
                        () -> "shipper",
                        () -> new InetSocketAddress(InetAddress.ofLiteral("2001:db8::" + lastGuess), 1)))
                .isEqualTo(10);
    }
}
