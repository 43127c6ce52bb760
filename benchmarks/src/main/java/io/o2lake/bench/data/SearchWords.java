package io.o2lake.bench.data;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The words that the suite looks for. Stores differ on letter case and on whether dots, underscores and camelCase split
 * a word, so the data has these words only where that makes no difference, and every store can use its fastest form.
 */
public final class SearchWords {
    public static final String RARE = "deadlock";
    public static final String COMMON = "request";
    public static final String FIRST_OF_TWO = "upstream";
    public static final String SECOND_OF_TWO = "timeout";
    public static final String FAILURE = "failed";
    public static final String PREFIX = "auth";
    public static final String SUBSTRING = "validat";

    private static final List<String> ALL =
            List.of(RARE, COMMON, FIRST_OF_TWO, SECOND_OF_TWO, FAILURE, PREFIX, SUBSTRING);
    private static final Pattern PLAIN_WORD = Pattern.compile("[a-z]+[.,:;]?");

    private SearchWords() {}

    static boolean areUnambiguousIn(String line) {
        return Splitter.on(' ')
                .splitToStream(line)
                .filter(piece -> ALL.stream().anyMatch(piece.toLowerCase(Locale.ROOT)::contains))
                .allMatch(PLAIN_WORD.asMatchPredicate());
    }
}
