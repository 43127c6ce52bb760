package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Names of streams, in which {@code *} stands for any characters and {@code ?} for one. */
public final class StreamPatterns {
    private static final int MAX_PATTERNS = 100;
    private static final int MAX_LENGTH = 200;

    public static final StreamPatterns ALL = of(List.of("*"));

    private final List<String> patterns;
    private final Supplier<Pattern> compiled;

    private StreamPatterns(List<String> patterns) {
        this.patterns = patterns;
        this.compiled = Suppliers.memoize(() ->
                Pattern.compile(String.join("|", patterns).replace('?', '.').replace("*", ".*")));
    }

    /** Patterns are spelled as streams' names are, so {@code Web-API*} is {@code web_api*}. Commas separate them too. */
    public static StreamPatterns of(List<String> given) {
        List<String> patterns = given.stream()
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .map(pattern -> pattern.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_:*?]+", "_"))
                .distinct()
                .toList();
        checkArgument(
                !patterns.isEmpty()
                        && patterns.size() <= MAX_PATTERNS
                        && patterns.stream().allMatch(pattern -> pattern.length() <= MAX_LENGTH),
                "Give 1 to %s patterns of streams, of at most %s characters; * is every stream",
                MAX_PATTERNS,
                MAX_LENGTH);
        return new StreamPatterns(patterns);
    }

    public List<String> list() {
        return patterns;
    }

    public boolean coversAll() {
        return patterns.contains("*");
    }

    boolean covers(String stream) {
        return coversAll() || compiled.get().matches(stream);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StreamPatterns that && patterns.equals(that.patterns);
    }

    @Override
    public int hashCode() {
        return patterns.hashCode();
    }

    @Override
    public String toString() {
        return String.join(",", patterns);
    }
}
