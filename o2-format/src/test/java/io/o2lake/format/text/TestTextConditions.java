package io.o2lake.format.text;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestTextConditions {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            disk full             ; disk full
            ^timeout after \\d+ms$ ; timeout after ,ms
            colou?r               ; colo,r
            ab*c                  ; a,c
            ab+?c                 ; a,c
            ab{0,2}c              ; a,c
            x(foo|bar)y           ; x,y
            (?:a)?b\\.c[d-f\\]]g    ; b.c,g
            (?i)error.*db         ; error,db
            a😀?b                  ; a,b
            """)
    void findsTheLiteralsOfARegex(String regex, String literals) {
        assertThat(RegexLiterals.of(regex)).containsExactly(literals.split(",", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "foo|bar",
                "(?x)a b",
                "a\\x41",
                "\\Qa*\\E",
                "a[]b]",
                "a[b[c]d]",
                "a\\pL",
                "(a)\\1b",
                "a(?=b)",
                "a{,2}"
            })
    void givesUpWhereItIsNotSure(String regex) {
        assertThat(RegexLiterals.of(regex)).isEmpty();
    }

    @Test
    void literalsNeverChangeWhatARegexMatches() {
        List<String> atoms = List.of(
                "a", "b", "B", "ab", " ", ".", "\\.", "*", "+", "?", "{0}", "{1,2}", "|", "(", ")", "(?:", "(?i)",
                "[ab]", "[^a]", "\\b", "^", "$", "\\w", "é");
        Random random = new Random(1);
        int matched = 0;
        for (int round = 0; round < 20_000; round++) {
            String regex = join(random, atoms, 6);
            String text = join(random, List.of("a", "b", "A", "B", " ", ".", "É"), 8);
            Pattern plain;
            try {
                plain = Pattern.compile(regex);
            } catch (PatternSyntaxException _) {
                assertThatThrownBy(() -> Regex.re2(regex)).isInstanceOf(IllegalArgumentException.class);
                continue;
            }
            boolean expected = plain.matcher(text).find();
            assertThat(Regex.re2(regex).matches(utf8Slice(text)))
                    .as("%s in %s", regex, text)
                    .isEqualTo(expected);
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(2000);
    }

    @Test
    void refusesRepeatsThatWouldFillTheHeap() {
        assertThatThrownBy(() -> Regex.re2("((a{1000}){1000}){1000}")).isInstanceOf(IllegalArgumentException.class);
        assertThat(Regex.re2("^\\w{8}-\\w{4}-\\w{4}-\\w{4}-\\w{12}$").matches(utf8Slice(new UUID(1, 2).toString())))
                .isTrue();
    }

    @Test
    void likeEqualsItsRegex() {
        Random random = new Random(2);
        int matched = 0;
        for (int round = 0; round < 20_000; round++) {
            String pattern = join(random, List.of("a", "b", "😀", "%", "%", "_", "!%", "!_"), 5);
            String text = join(random, List.of("a", "b", "😀", "%", "_", "\n"), 5);
            String regex = pattern.replaceAll("(?<!!)%", ".*")
                    .replaceAll("(?<!!)_", ".")
                    .replace("!", "");
            boolean expected = text.matches("(?s)" + regex);
            assertThat(new LikePattern(pattern, "!").matches(utf8Slice(text)))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(expected);
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(2000);
        assertThatThrownBy(() -> new LikePattern("a!b", "!")).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            connection timeout, timeout, 0, true
            connection timeout, TIMOUT, 1, true
            connection timeout, tmeot, 1, false
            connection timeout, tmeot, 2, true
            readTimeoutError, timeaut, 1, true
            kitten, sitting, 2, false
            kitten, sitting, 3, true
            größe, grösse, 2, true
            time out, timeout, 2, false
            timeout, timeout, -1, false
            """)
    void fuzzyCountsEdits(String text, String word, int edits, boolean near) {
        assertThat(new FuzzyTerm(word, edits).matches(utf8Slice(text))).isEqualTo(near);
    }

    private static String join(Random random, List<String> pieces, int most) {
        return random.ints(random.nextInt(most + 1), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
    }
}
