package io.o2lake.bench.suite;

import java.time.Instant;

/** One row of an answer, in the form that all stores' replies are brought to. */
public record Row(String key, double value) {
    public static Row count(long count) {
        return new Row("count", (double) count);
    }

    public static Row minute(Instant start, long count) {
        return new Row(start.toString(), (double) count);
    }

    public static Row record(Instant time, String pod, String message) {
        return new Row(time + " " + pod + " " + message, 1);
    }
}
