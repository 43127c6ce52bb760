package io.o2lake.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TestQuotas {
    private final FakeTicker ticker = new FakeTicker();
    private final Map<String, Long> rates = new HashMap<>(Map.of("acme", 1000L, "globex", 1000L));
    private final Quotas quotas = new Quotas(org -> rates.getOrDefault(org, 0L), ticker);

    @Test
    void aSenderThatWaitsAsToldGetsTheRateAndNoMore() {
        Random random = new Random(3);
        long sent = 0;
        long seconds = 0;
        while (seconds < 1000) {
            int bytes = random.nextInt(1, 3000);
            long wait = quotas.charge("acme", bytes);
            if (wait > 0) {
                ticker.advanceSeconds(wait);
                seconds += wait;
                assertThat(quotas.charge("acme", bytes)).isZero();
            }
            sent += bytes;
        }
        assertThat(sent).isBetween(seconds * 1000, (seconds + 5) * 1000 + 3000);
    }

    @Test
    void aBodyOfAnySizePassesAndIsPaidForAfterwards() {
        ticker.advanceSeconds(3600);
        assertThat(quotas.charge("acme", 105_000)).isZero();
        assertThat(quotas.charge("acme", 1)).isEqualTo(100);
        assertThat(quotas.charge("acme", 1_000_000))
                .as("a refusal costs nothing")
                .isEqualTo(100);
        assertThat(quotas.charge("globex", 1)).isZero();
        assertThat(quotas.charge("unlimited", 1L << 40) + quotas.charge("unlimited", 1))
                .isZero();

        rates.put("acme", 2000L);
        assertThat(quotas.charge("acme", 1)).as("a new quota ends the wait").isZero();
    }
}
