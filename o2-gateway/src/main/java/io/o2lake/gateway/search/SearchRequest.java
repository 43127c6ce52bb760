package io.o2lake.gateway.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import io.o2lake.catalog.Removals;
import io.o2lake.gateway.dialect.Buckets;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.dialect.Times;
import io.o2lake.gateway.sql.TimeRange;
import java.time.Duration;
import java.util.Base64;
import net.sf.jsqlparser.statement.select.Select;

/**
 * What a search asks besides its SQL.
 *
 * @param size how many hits, unless the SQL has a LIMIT
 * @param countOnly whether only the number of hits is wanted
 * @param allowPartial whether to answer without an ingester that cannot be reached
 */
record SearchRequest(
        TimeRange range,
        long from,
        long size,
        boolean countOnly,
        Buckets buckets,
        Duration timeout,
        boolean allowPartial) {
    private static final int DEFAULT_SIZE = 1000;
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    static SearchRequest of(TimeRange range, long size, boolean allowPartial) {
        return new SearchRequest(range, 0, size, false, buckets(range, 0, ""), DEFAULT_TIMEOUT, allowPartial);
    }

    static SearchRequest read(JsonNode body) {
        JsonNode query = body.path("query");
        checkArgument(query.isObject(), "The body must be a JSON object with a query");
        checkArgument(query.path("query_fn").asText("").isEmpty(), "This is not supported: query_fn, which is VRL");
        TimeRange range = range(number(query, "start_time"), number(query, "end_time"));
        long from = number(query, "from");
        long size = number(query, "size");
        long timeout = number(body, "timeout");
        checkArgument(from >= 0 && timeout >= 0 && size >= -1, "from, size and timeout cannot be negative");
        return new SearchRequest(
                range,
                from,
                size > 0 ? size : DEFAULT_SIZE,
                query.path("track_total_hits").asBoolean(),
                buckets(
                        range,
                        number(query, "histogram_interval"),
                        query.path("timezone").asText("")),
                timeout == 0 ? DEFAULT_TIMEOUT : Comparators.min(Duration.ofSeconds(timeout), Duration.ofDays(1)),
                body.path("is_partial").asBoolean() || query.path("is_partial").asBoolean());
    }

    /** With no end, it takes in the latest time that a row can have. */
    static TimeRange range(long startMicros, long endMicros) {
        return TimeRange.ofMicros(
                startMicros, endMicros == 0 ? TimeRange.nowMicros() + Removals.DAY_MICROS : endMicros);
    }

    private static Buckets buckets(TimeRange range, long seconds, String zone) {
        return new Buckets(
                seconds > 0
                        ? Duration.ofSeconds(seconds)
                        : Buckets.automaticWidth(Duration.between(range.start(), range.end())),
                Times.offset(zone, range.end()));
    }

    static Select query(JsonNode body) {
        JsonNode sql = body.path("query").path("sql");
        checkArgument(sql.isTextual(), "The query needs its sql");
        return Parser.parse(
                body.path("encoding").asText().equalsIgnoreCase("base64") ? decoded(sql.asText()) : sql.asText());
    }

    /** OpenObserve's own page writes base64 for URLs, with dots for padding. */
    static String decoded(String base64) {
        try {
            return new String(
                    Base64.getDecoder()
                            .decode(base64.replace('-', '+')
                                    .replace(' ', '+')
                                    .replace('_', '/')
                                    .replaceAll("[.\\r\\n]", "")),
                    UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The sql is not base64", e);
        }
    }

    private static long number(JsonNode object, String name) {
        if (!object.hasNonNull(name)) {
            return 0;
        }
        JsonNode value = object.path(name);
        Long number = value.canConvertToExactIntegral() && value.canConvertToLong()
                ? Long.valueOf(value.longValue())
                : Longs.tryParse(value.asText());
        checkArgument(number != null, "%s must be a whole number", name);
        return requireNonNull(number);
    }
}
