package io.o2lake.scheduler.rule;

import java.time.Duration;
import java.time.Instant;

/** The times for which a rule runs. */
public sealed interface Schedule permits Schedule.Every, Cron {
    /** The first time after this one. */
    Instant next(Instant time);

    /** The last time that is not after this one. */
    default Instant floor(Instant time) {
        Duration back = Duration.ofSeconds(1);
        while (next(time.minus(back)).isAfter(time) && back.toDays() < 3650) {
            back = back.multipliedBy(2);
        }
        Instant last = time.minus(back);
        for (Instant next = next(last); !next.isAfter(time); next = next(next)) {
            last = next;
        }
        return last;
    }

    /** Counted from the start of 1970, and shifted by the phase. */
    record Every(Duration interval, Duration phase) implements Schedule {
        @Override
        public Instant next(Instant time) {
            return floor(time).plus(interval);
        }

        @Override
        public Instant floor(Instant time) {
            long millis = time.toEpochMilli();
            return Instant.ofEpochMilli(millis - Math.floorMod(millis - phase.toMillis(), interval.toMillis()));
        }
    }
}
