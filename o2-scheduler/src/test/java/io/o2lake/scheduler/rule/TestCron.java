package io.o2lake.scheduler.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestCron {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @Test
    void aTimeOfDayComesOnceWhenClocksChange() {
        assertThat(times("30 2 * * *", "2026-03-28T00:00:00Z", 3))
                .containsExactly("2026-03-28T02:30+01:00", "2026-03-29T03:00+02:00", "2026-03-30T02:30+02:00");
        assertThat(times("30 2 * * *", "2026-10-24T00:00:00Z", 3))
                .containsExactly("2026-10-24T02:30+02:00", "2026-10-25T02:30+02:00", "2026-10-26T02:30+01:00");
    }

    @Test
    void aScheduleOfEveryHourFollowsTheClock() {
        assertThat(times("30 * * * *", "2026-03-29T00:00:00Z", 2))
                .containsExactly("2026-03-29T01:30+01:00", "2026-03-29T03:30+02:00");
        assertThat(times("30 * * * *", "2026-10-25T00:00:00Z", 3))
                .containsExactly("2026-10-25T02:30+02:00", "2026-10-25T02:30+01:00", "2026-10-25T03:30+01:00");
    }

    @Test
    void aDailyWindowIsAsLongAsItsDay() {
        Rule.Timing daily = new Rule.Timing(new Cron("@daily", BERLIN), Duration.ZERO, Optional.empty());
        assertThat(daily.window(Instant.parse("2026-03-29T22:00:00Z")).start()).isEqualTo("2026-03-28T23:00:00Z");
        assertThat(daily.window(Instant.parse("2026-10-25T23:00:00Z")).start()).isEqualTo("2026-10-24T22:00:00Z");
    }

    @Test
    void spellings() {
        String from = "2026-01-01T00:00:00Z";
        for (String mondays : List.of("0 8 * * 1", "0  8 * * mon", "0 0 8 * * 2", "0 0 8 ? * Mon *")) {
            assertThat(times(mondays, from, 2))
                    .as(mondays)
                    .containsExactly("2026-01-05T08:00+01:00", "2026-01-12T08:00+01:00");
        }
        assertThat(times("0 8 * * 0", from, 1))
                .isEqualTo(times("0 8 * * 7", from, 1))
                .containsExactly("2026-01-04T08:00+01:00");
        assertThat(times("0 0 2 * 1", from, 2))
                .as("either day")
                .containsExactly("2026-01-02T00:00+01:00", "2026-01-05T00:00+01:00");
        assertThat(times("*/20 * * * * *", from, 2))
                .containsExactly("2026-01-01T01:00:20+01:00", "2026-01-01T01:00:40+01:00");
        for (String wrong : List.of("* * * *", "61 * * * *", "0 0 30 2 *", "0 0 0 1 1 * 2030", "often")) {
            assertThatThrownBy(() -> new Cron(wrong, BERLIN)).as(wrong).isInstanceOf(IllegalArgumentException.class);
        }
    }

    /** The model walks through the minutes as Unix's cron does. */
    @Test
    void agreesWithAWalkThroughEveryMinute() {
        Random random = new Random(7);
        for (String name : List.of(
                "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Africa/Cairo", "Europe/London")) {
            ZoneId zone = ZoneId.of(name);
            Instant change = Instant.parse("2026-01-01T00:00:00Z");
            for (int round = 0; round < 20; round++) {
                change = zone.getRules().nextTransition(change).getInstant();
                int step = List.of(15, 20, 60).get(random.nextInt(3));
                int minute = random.nextInt(step);
                int hour = random.nextInt(-1, 4);
                Cron cron = new Cron(
                        "%s-59/%s %s * * *"
                                .formatted(minute, step, hour < 0 ? "*" : hour + ",23")
                                .replace("/60", "")
                                .replaceFirst("^(\\d+)-59 ", "$1 "),
                        zone);
                Predicate<LocalDateTime> matches = time -> time.getMinute() % step == minute
                        && (hour < 0 || time.getHour() == hour || time.getHour() == 23);

                Instant last = change.minus(Duration.ofHours(30));
                LocalDateTime reached = LocalDateTime.ofInstant(last, zone);
                for (Instant now = last.plusSeconds(60);
                        now.isBefore(change.plus(Duration.ofHours(30)));
                        now = now.plusSeconds(60)) {
                    LocalDateTime local = LocalDateTime.ofInstant(now, zone);
                    boolean due = hour < 0 && matches.test(local);
                    while (hour >= 0 && reached.isBefore(local)) {
                        reached = reached.plusMinutes(1);
                        due |= matches.test(reached);
                    }
                    if (due) {
                        assertThat(cron.next(last))
                                .as("%s after %s", name, last)
                                .isEqualTo(now);
                        assertThat(cron.next(now.minusMillis(1))).isEqualTo(now);
                        assertThat(cron.floor(now.plusSeconds(59))).isEqualTo(now);
                        last = now;
                    }
                }
                assertThat(last).isAfter(change);
            }
        }
    }

    private static List<String> times(String expression, String after, int count) {
        Cron cron = new Cron(expression, BERLIN);
        return Stream.iterate(cron.next(Instant.parse(after)), cron::next)
                .limit(count)
                .map(time -> time.atZone(BERLIN).toOffsetDateTime().toString())
                .toList();
    }
}
