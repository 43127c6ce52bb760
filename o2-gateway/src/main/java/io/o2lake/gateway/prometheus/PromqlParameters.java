package io.o2lake.gateway.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.QueryParams;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.http.ApiException;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.syntax.Durations;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Parser;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A request's parameters: those of a posted form first, then those of its URL. A bad one is a 400 that names it. */
final class PromqlParameters {
    /** Leaves room to add any duration. Clients send times this far out to mean "always". */
    private static final long MAX_MILLIS = 1_000_000_000_000_000_000L;

    private static final int MAX_PARAMETERS = 100_000;

    private final QueryParams values;

    PromqlParameters(ServiceRequestContext context, byte[] body) {
        // A semicolon is part of a value.
        values = QueryParams.fromQueryString(
                new String(body, UTF_8) + "&" + requireNonNullElse(context.query(), ""), MAX_PARAMETERS, false);
    }

    static ApiException badData(String message) {
        return new ApiException(HttpStatus.BAD_REQUEST, message);
    }

    static ApiException invalid(String name, @Nullable String why) {
        return badData("invalid parameter \"" + name + "\": " + why);
    }

    /** Empty if it is not given. */
    String text(String name) {
        return values.get(name, "");
    }

    /** In seconds since the epoch, or as in RFC 3339. */
    long millis(String name) {
        String text = text(name).strip();
        OptionalDouble seconds = Floats.parse(text);
        if (seconds.isPresent() && !Double.isNaN(seconds.getAsDouble())) {
            return Math.clamp(Math.round(seconds.getAsDouble() * 1000), -MAX_MILLIS, MAX_MILLIS);
        }
        try {
            // A plus sign that was not escaped arrives as a space.
            long since = OffsetDateTime.parse(
                            text.replaceFirst(" (?=\\d\\d:\\d\\d$)", "+").replaceFirst("^(?=\\d{5})", "+"))
                    .toInstant()
                    .toEpochMilli();
            return Math.clamp(since, -MAX_MILLIS, MAX_MILLIS);
        } catch (DateTimeParseException | ArithmeticException _) {
            throw invalid(name, "cannot parse " + Quoting.quote(text) + " to a valid timestamp");
        }
    }

    long millis(String name, long otherwise) {
        return text(name).isEmpty() ? otherwise : millis(name);
    }

    /** In seconds, or as in PromQL. */
    long durationMillis(String name) {
        String text = text(name).strip();
        OptionalDouble seconds = Floats.parse(text);
        if (seconds.isPresent() && Math.abs(seconds.getAsDouble()) <= Durations.MAX_MILLIS / 1000.0) {
            return Durations.toMillis(seconds.getAsDouble());
        }
        return Durations.parse(text)
                .orElseThrow(() -> invalid(name, "cannot parse " + Quoting.quote(text) + " to a valid duration"));
    }

    /** Zero stands for the default too. */
    long positiveMillis(String name, long otherwise) {
        long millis = text(name).isEmpty() ? 0 : durationMillis(name);
        if (millis < 0) {
            throw invalid(name, "it must not be negative");
        }
        return millis == 0 ? otherwise : millis;
    }

    int integer(String name, int otherwise) {
        Integer value = text(name).isEmpty()
                ? Integer.valueOf(otherwise)
                : Ints.tryParse(text(name).strip());
        if (value == null) {
            throw invalid(name, name + " must be a number");
        }
        return value;
    }

    /** How many results are wanted. */
    int limit() {
        int limit = integer("limit", 0);
        if (limit < 0) {
            throw invalid("limit", "limit must be non-negative");
        }
        return limit == 0 ? Integer.MAX_VALUE : limit;
    }

    boolean flag(String name) {
        return switch (text(name).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0", "" -> false;
            default -> throw invalid(name, "it is true or false");
        };
    }

    Expr query() {
        try {
            return Parser.parse(text("query"));
        } catch (QueryException e) {
            throw invalid("query", e.getMessage());
        }
    }

    /** Each {@code match[]}, of which there may be none. */
    List<List<Matcher>> selectors() {
        List<List<Matcher>> selectors = new ArrayList<>();
        for (String text : values.getAll("match[]")) {
            try {
                selectors.add(Parser.parseSelector(text));
            } catch (QueryException e) {
                throw invalid("match[]", e.getMessage());
            }
            if (Matcher.allMatch(selectors.getLast(), Labels.EMPTY)) {
                throw invalid("match[]", "match[] must contain at least one non-empty matcher");
            }
        }
        return selectors;
    }

    /** The selectors from {@code start} to {@code end}, which default to all time. */
    List<Selection> selections(List<List<Matcher>> selectors) {
        long start = millis("start", -MAX_MILLIS);
        long end = checkEnd(start, millis("end", MAX_MILLIS));
        return selectors.stream()
                .map(matchers -> new Selection(matchers, start, end))
                .toList();
    }

    static long checkEnd(long start, long end) {
        if (end < start) {
            throw invalid("end", "end timestamp must not be before start time");
        }
        return end;
    }
}
