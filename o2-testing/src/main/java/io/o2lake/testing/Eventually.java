package io.o2lake.testing;

import java.time.Duration;
import java.time.Instant;

/** Repeats a step that throws until time has passed or an outage has healed. */
public final class Eventually {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public interface Step {
        void run() throws Exception;
    }

    private Eventually() {}

    public static void succeeds(Step step) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                step.run();
                return;
            } catch (Exception | AssertionError e) {
                if (Instant.now().isAfter(deadline)) {
                    throw e;
                }
                Thread.sleep(20);
            }
        }
    }
}
