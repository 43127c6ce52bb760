package io.o2lake.scheduler.rule;

import static com.google.common.base.Preconditions.checkArgument;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A cron expression in a time zone. When clocks change it does as Unix's cron does: a schedule of every hour follows the
 * clock, and a time of day comes once, at the change if the clock skips it.
 */
public final class Cron implements Schedule {
    private static final CronParser UNIX = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    /** OpenObserve's, in which Sunday is 1. */
    private static final CronParser WITH_SECONDS = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .withStrictRange()
            .and()
            .withMinutes()
            .withStrictRange()
            .and()
            .withHours()
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .supportsQuestionMark()
            .and()
            .withMonth()
            .and()
            .withDayOfWeek()
            .withValidRange(1, 7)
            .withMondayDoWValue(2)
            .supportsQuestionMark()
            .and()
            .matchDayOfWeekAndDayOfMonth()
            .instance());

    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly",
            "0 * * * *",
            "@daily",
            "0 0 * * *",
            "@weekly",
            "0 0 * * 0",
            "@monthly",
            "0 0 1 * *",
            "@yearly",
            "0 0 1 1 *");

    private final ExecutionTime times;
    private final ZoneId zone;
    private final boolean followsClock;

    Cron(String expression, ZoneId zone) {
        List<String> fields = Splitter.on(CharMatcher.whitespace())
                .omitEmptyStrings()
                .splitToList(NICKNAMES.getOrDefault(expression.strip().toLowerCase(Locale.ROOT), expression));
        if (fields.size() == 7 && fields.getLast().equals("*")) {
            fields = fields.subList(0, 6);
        }
        checkArgument(
                fields.size() == 5 || fields.size() == 6,
                "a cron expression has five fields, or six with seconds first");
        this.times = ExecutionTime.forCron((fields.size() == 5 ? UNIX : WITH_SECONDS).parse(String.join(" ", fields)));
        this.zone = zone;
        this.followsClock = fields.get(fields.size() - 4).startsWith("*");
        after(LocalDateTime.of(2000, 1, 1, 0, 0));
    }

    @Override
    public Instant next(Instant time) {
        return followsClock ? nextOnClock(time) : nextTimeOfDay(time);
    }

    private Instant nextOnClock(Instant time) {
        ZoneOffset offset = zone.getRules().getOffset(time);
        Instant next = after(LocalDateTime.ofInstant(time, offset)).toInstant(offset);
        for (ZoneOffsetTransition change = zone.getRules().nextTransition(time);
                change != null && !next.isBefore(change.getInstant());
                change = zone.getRules().nextTransition(change.getInstant())) {
            next = after(change.getDateTimeAfter().minusSeconds(1)).toInstant(change.getOffsetAfter());
        }
        return next;
    }

    private Instant nextTimeOfDay(Instant time) {
        for (LocalDateTime local = after(LocalDateTime.ofInstant(time, zone)); ; local = after(local)) {
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            Instant next = change != null && change.isGap()
                    ? change.getInstant()
                    : local.atZone(zone).toInstant();
            if (next.isAfter(time)) {
                return next;
            }
        }
    }

    /** The library sees only a clock that never changes. */
    private LocalDateTime after(LocalDateTime time) {
        return times.nextExecution(time.withNano(0).atZone(ZoneOffset.UTC))
                .orElseThrow(() -> new IllegalArgumentException("no such day ever comes"))
                .toLocalDateTime();
    }
}
