package io.o2lake.bench.shapes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** An input, at its small size. The message of each hundredth record, from the first on, has the word {@link #WORD}. */
enum Shape {
    SPARSE("900 sparse columns", 10_000, 1_000) {
        @Override
        void fill(ObjectNode record, RandomGenerator random) {
            super.fill(record, random);
            random.ints(0, 900).limit(15).forEach(column -> {
                if (column % 3 == 0) {
                    record.put("field" + column, random.nextInt(10_000));
                } else {
                    record.put("field" + column, word(random));
                }
            });
        }
    },
    STREAMS("1,000 small streams", 2_000, 10) {
        @Override
        int streams(int records) {
            return records / 20;
        }
    },
    STACKS("100 KB stack traces", 100, 10) {
        @Override
        String message(RandomGenerator random) {
            StringBuilder trace = new StringBuilder("java.lang.IllegalStateException: " + super.message(random));
            while (trace.length() < 100_000) {
                int frame = (int) (2_000 * Math.pow(random.nextDouble(), 3));
                String type =
                        CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, word(frame % 97) + "-" + word(frame / 5));
                trace.append("\n\tat com.example.")
                        .append(word(frame % 31))
                        .append('.')
                        .append(type);
                trace.append('.')
                        .append(word(frame))
                        .append('(')
                        .append(type)
                        .append(".java:")
                        .append(frame % 700)
                        .append(')');
            }
            return trace.toString();
        }
    },
    CJK("CJK text", 20_000, 2_000) {
        @Override
        String message(RandomGenerator random) {
            StringBuilder text = new StringBuilder();
            for (int index = 1; index <= 60; index++) {
                text.appendCodePoint(index % 12 == 0 ? '，' : '一' + (int) (3_000 * Math.pow(random.nextDouble(), 3)));
            }
            return text.toString();
        }
    },
    BACKFILL("30 days in random order", 20_000, 5_000) {
        @Override
        Instant time(Instant end, int recordsAfter, RandomGenerator random) {
            return end.minusMillis(random.nextLong(Duration.ofDays(30).toMillis()));
        }
    },
    SINGLES("One-record requests", 2_000, 1),
    PLAIN("A million plain rows", 100_000, 5_000);

    static final String WORD = "needle";
    static final int WORD_INTERVAL = 100;

    /** Records for one of the streams. */
    record Body(int stream, byte[] ndjson) {}

    final String title;
    final int smallRecords;
    private final int bodyRecords;

    Shape(String title, int smallRecords, int bodyRecords) {
        this.title = title;
        this.smallRecords = smallRecords;
        this.bodyRecords = bodyRecords;
    }

    int streams(int records) {
        return 1;
    }

    Instant time(Instant end, int recordsAfter, RandomGenerator random) {
        return end.minusMillis(recordsAfter + 1);
    }

    String message(RandomGenerator random) {
        return "request " + random.nextInt(1_000_000) + " for " + word(random) + " took " + random.nextInt(900) + " ms";
    }

    void fill(ObjectNode record, RandomGenerator random) {
        record.put("level", random.nextInt(20) == 0 ? "error" : "info").put("host", "host-" + random.nextInt(50));
    }

    /** The streams take turns, and each numbers its own records. */
    List<Body> bodies(int records, Instant end) {
        RandomGenerator random = new SplittableRandom(records);
        int streams = streams(records);
        List<Body> bodies = new ArrayList<>();
        for (int index = 0; index < records / bodyRecords; index++) {
            StringBuilder lines = new StringBuilder();
            for (int line = 0; line < bodyRecords; line++) {
                int number = index / streams * bodyRecords + line;
                ObjectNode record = JsonNodeFactory.instance
                        .objectNode()
                        .put(
                                "@timestamp",
                                time(end, records / streams - number, random).toString())
                        .put("message", message(random) + (number % WORD_INTERVAL == 0 ? " " + WORD : ""));
                fill(record, random);
                lines.append(record).append('\n');
            }
            bodies.add(new Body(index % streams, lines.toString().getBytes(UTF_8)));
        }
        return bodies;
    }

    private static String word(RandomGenerator random) {
        return word(random.nextInt(200));
    }

    /** Made of letters alone, and different for each number. */
    private static String word(int number) {
        StringBuilder word = new StringBuilder();
        for (int rest = number + 50; rest > 0; rest /= 50) {
            word.append("bdfgkmprst".charAt(rest % 10)).append("aeiou".charAt(rest % 50 / 10));
        }
        return word.toString();
    }
}
