package io.o2lake.product;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@code match_all} query, and its meaning for a line of ASCII, written with nothing of the product's. */
record Search(String query, Predicate<Line> meaning) {
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9]+");
    private static final Pattern CAMEL_HUMP = Pattern.compile("(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");
    private static final Pattern COMPOUND = Pattern.compile("[A-Za-z0-9]+([-_./:]+[A-Za-z0-9]+)+");
    private static final Pattern TWO_WORDS = Pattern.compile("[A-Za-z0-9]+ [A-Za-z0-9]+");

    /** @param terms its tokens and their camelCase parts, in lower case */
    record Line(String text, Set<String> terms) {
        static Line of(String text) {
            return new Line(
                    text,
                    found(TOKEN, text).stream()
                            .flatMap(token -> Stream.concat(Stream.of(token), CAMEL_HUMP.splitAsStream(token)))
                            .map(Search::lower)
                            .collect(toSet()));
        }
    }

    /** Searches of every kind, for things that the line holds. */
    static List<Search> drawnFrom(String line, Random random) {
        List<String> tokens = found(TOKEN, line);
        String longest = Collections.max(tokens, Comparator.comparingInt(String::length));
        String head = longest.substring(0, longest.length() - 2);
        String tail = longest.substring(2);
        String middle = head.substring(1);
        Search last = word(tokens.getLast());
        Search any = word(pick(tokens, random));
        List<Search> searches = new ArrayList<>(List.of(
                last,
                word(longest.toUpperCase(Locale.ROOT)),
                word(head),
                word(pick(CAMEL_HUMP.splitAsStream(longest).toList(), random)),
                new Search(last.query + " " + any.query, last.meaning.and(any.meaning)),
                anyTerm(head + "*", term -> term.startsWith(lower(head))),
                anyTerm("*" + tail, term -> term.endsWith(lower(tail))),
                anyTerm("*" + middle + "*", term -> term.contains(lower(middle)))));
        found(COMPOUND, line).reversed().stream().limit(1).forEach(text -> searches.add(asWritten(text, text)));
        found(TWO_WORDS, line).reversed().stream()
                .limit(1)
                .forEach(text -> searches.add(asWritten('"' + text + '"', text)));
        return searches;
    }

    private static Search word(String word) {
        return anyTerm(word, lower(word)::equals);
    }

    private static Search anyTerm(String query, Predicate<String> test) {
        return new Search(query, line -> line.terms().stream().anyMatch(test));
    }

    private static Search asWritten(String query, String text) {
        Pattern pattern = Pattern.compile("(?i)(?<![a-z0-9])" + Pattern.quote(text) + "(?![a-z0-9])");
        return new Search(query, line -> pattern.matcher(line.text()).find());
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group).toList();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
