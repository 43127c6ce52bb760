package io.o2lake.format;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Log-like texts, and queries that often match them. */
public final class RandomText {
    private static final List<String> WORDS = List.of(
            "disk",
            "Disk",
            "DISK",
            "full",
            "err",
            "error",
            "a",
            "z",
            "face",
            "dead",
            "DiskFull",
            "diskFullError",
            "HTTPServer",
            "parseURL",
            "utf8Decoder",
            "err404",
            "0",
            "0z",
            "7",
            "42",
            "v2",
            "Größe",
            "ΟΔΟΣ",
            "οδός",
            "ОшибкаДиска",
            "İzmir",
            "ıſK",
            "ȺȺȺ",
            "ǅungla",
            "𐐀𐐨",
            "磁盘已满",
            "磁",
            "サーバー",
            "디스크",
            "हिन्दी",
            "خطأ٤٢",
            "😀");
    private static final List<String> SEPARATORS =
            List.of(" ", " ", " ", " ", "", ".", "-", "_", "=", ": ", "/", "\n", "—", "\"");

    private final Random random;

    public RandomText(long seed) {
        random = new Random(seed);
    }

    public String text() {
        return Stream.generate(() -> piece() + pick(SEPARATORS))
                .limit(random.nextInt(7))
                .collect(joining());
    }

    private String piece() {
        return switch (random.nextInt(16)) {
            case 0 -> Long.toHexString(random.nextLong() >>> random.nextInt(60));
            case 1 -> new UUID(random.nextLong(), random.nextLong()).toString().toUpperCase(Locale.ROOT);
            case 2 ->
                random.ints(random.nextInt(3, 6), 0, 256)
                        .mapToObj(Integer::toString)
                        .collect(joining("."));
            case 3 -> Long.toString(random.nextLong() >>> random.nextInt(60), 36);
            case 4 -> pick(WORDS).repeat(random.nextInt(5, 25));
            default -> pick(WORDS);
        };
    }

    public String query(String text) {
        return random.nextInt(5) == 0 ? term(text) + " " + term(text) : term(text);
    }

    private String term(String text) {
        String part = random.nextInt(4) == 0 ? piece() : cut(text);
        String cased = switch (random.nextInt(4)) {
            case 0 -> part.toUpperCase(Locale.ROOT);
            case 1 -> part.toLowerCase(Locale.ROOT);
            default -> part;
        };
        return pick(List.of("%s", "%s", "%s", "\"%s\"", "%s*", "*%s", "*%s*")).formatted(cased);
    }

    /** A stretch of the text, whose ends are mostly where a token may end. */
    private String cut(String text) {
        int[] characters = text.codePoints().toArray();
        int start = random.nextInt(characters.length + 1);
        int end = Math.min(characters.length, start + 1 + random.nextInt(random.nextBoolean() ? 4 : 20));
        for (boolean extend = random.nextInt(4) > 0;
                extend && start > 0 && Character.isLetterOrDigit(characters[start - 1]); ) {
            start--;
        }
        for (boolean extend = random.nextInt(4) > 0;
                extend && end < characters.length && Character.isLetterOrDigit(characters[end]); ) {
            end++;
        }
        return new String(characters, start, end - start);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
