package io.o2lake.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TestPeriodic {
    @Test
    void noFailureEndsTheSchedule() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        try (Periodic _ = new Periodic("test", Duration.ofMillis(1), () -> {
            switch (runs.incrementAndGet()) {
                case 1 -> throw new IOException("the store is away");
                case 2 -> throw new IllegalStateException("a fault");
                case 3 -> throw new OutOfMemoryError("a large merge");
                default -> {}
            }
        })) {
            Eventually.succeeds(() -> assertThat(runs).hasValueGreaterThan(4));
        }
    }
}
