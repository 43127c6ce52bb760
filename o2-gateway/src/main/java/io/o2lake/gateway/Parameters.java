package io.o2lake.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import com.linecorp.armeria.common.QueryParams;
import io.o2lake.gateway.sql.TimeRange;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A request's query parameters. An empty one counts as absent, and a bad one is refused by its name. */
public record Parameters(QueryParams sent) {
    public Optional<String> text(String name) {
        return Optional.ofNullable(sent.get(name)).filter(value -> !value.isBlank());
    }

    public boolean flag(String name) {
        return choice(name, "false", "true").equals("true");
    }

    /** It is never negative. */
    public long number(String name, long otherwise) {
        Long number = text(name).isEmpty()
                ? Long.valueOf(otherwise)
                : Longs.tryParse(sent.get(name, "").strip());
        checkArgument(number != null && number >= 0, "%s must be a whole number, and not negative", name);
        return number;
    }

    /** Of epoch microseconds. By default it ends now, and is {@code length} long. */
    public TimeRange range(String startName, String endName, Duration length) {
        long end = number(endName, TimeRange.nowMicros());
        return TimeRange.ofMicros(number(startName, Math.max(0, end - TimeUnit.MICROSECONDS.convert(length))), end);
    }

    public String choice(String name, String otherwise, String other) {
        String value = text(name).orElse(otherwise).strip().toLowerCase(Locale.ROOT);
        checkArgument(value.equals(otherwise) || value.equals(other), "%s must be %s or %s", name, otherwise, other);
        return value;
    }
}
