package io.o2lake.bench.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.NdjsonBodies;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Sends the same few bodies again and again, as rows of the moment. Each sending has its own number in every row, so that
 * what is stored can be held against what was acknowledged. Safe for many threads.
 */
public final class LiveStream {
    private static final int BODIES = 32;
    private static final String NUMBER = "batch-#########";
    private static final int DIGITS = 9;

    private record Template(byte[] bytes, int[] numberEnds) {}

    private final Http http;
    private final String name;
    private final List<Template> templates = new ArrayList<>();
    private final AtomicInteger nextNumber = new AtomicInteger();
    private final Map<Integer, Integer> acknowledgedRows = new ConcurrentHashMap<>();
    private final Multiset<String> replies = ConcurrentHashMultiset.create();

    LiveStream(Http http, String name, Dataset dataset, int bodyBytes, Duration age) throws IOException {
        this.http = http;
        this.name = name;
        NdjsonBodies bodies = new NdjsonBodies(dataset, bodyBytes, "");
        for (int index = 0; index < BODIES; index++) {
            String text = new String(
                            requireNonNull(bodies.next(), "too few records").bytes(), ISO_8859_1)
                    .replaceAll(
                            "(?m)^\\{\"@timestamp\":\"[^\"]*\"",
                            "{\"batch\":\"" + NUMBER + "\""
                                    + (age.isZero()
                                            ? ""
                                            : ",\"_timestamp\":\""
                                                    + Instant.now().minus(age) + "\""));
            templates.add(new Template(
                    text.getBytes(ISO_8859_1),
                    Pattern.compile(NUMBER)
                            .matcher(text)
                            .results()
                            .mapToInt(MatchResult::end)
                            .toArray()));
        }
    }

    /** One attempt. Returns whether it was acknowledged. */
    public boolean send() throws InterruptedException {
        int number = nextNumber.getAndIncrement();
        Template template = templates.get(number % BODIES);
        byte[] body = template.bytes().clone();
        byte[] digits = Strings.padStart(Integer.toString(number), DIGITS, '0').getBytes(ISO_8859_1);
        for (int end : template.numberEnds()) {
            System.arraycopy(digits, 0, body, end - DIGITS, DIGITS);
        }
        try {
            HttpResponse<String> reply = http.attempt("/api/default/" + name + "/_multi", Http.NDJSON_TYPE, body);
            boolean retryable = reply.headers().firstValue("Retry-After").isPresent();
            replies.add(reply.statusCode() + (retryable ? " with Retry-After" : ""));
            if (reply.statusCode() == 200) {
                acknowledgedRows.put(number, template.numberEnds().length);
            }
            return reply.statusCode() == 200;
        } catch (IOException e) {
            replies.add("no reply");
            return false;
        }
    }

    public Multiset<String> replies() {
        return replies;
    }

    public long acknowledgedRows() {
        return acknowledgedRows.values().stream().mapToLong(Integer::longValue).sum();
    }

    /** How many sendings are not stored exactly as often as they were acknowledged. */
    public int countWrong(Connection connection) throws SQLException {
        Map<Integer, Integer> stored = new HashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT batch, count(*) FROM %s GROUP BY 1".formatted(name))) {
            while (rows.next()) {
                stored.put(Integer.valueOf(rows.getString(1).substring(NUMBER.length() - DIGITS)), rows.getInt(2));
            }
        }
        MapDifference<Integer, Integer> difference = Maps.difference(acknowledgedRows, stored);
        return difference.entriesDiffering().size()
                + difference.entriesOnlyOnLeft().size()
                + difference.entriesOnlyOnRight().size();
    }
}
