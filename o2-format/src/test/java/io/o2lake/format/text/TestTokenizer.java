package io.o2lake.format.text;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.airlift.slice.Slices;
import io.o2lake.format.RandomText;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestTokenizer {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET /a_b?x=10.5   | get a b x 10 5
            parseHTTPBody     | parsehttpbody parse http body
            sha256Sum err404  | sha256sum sha256 sum err404
            nfs磁盘ok—Été😀x  | nfs 磁 盘 ok été x
            ОшибкаДиска       | ошибкадиска ошибка диска
            """)
    void givesTerms(String text, String terms) {
        assertThat(String.join(" ", terms(text.getBytes(UTF_8)))).isEqualTo(terms);
    }

    @Test
    void foldsEveryCodePointAsTheMatcherDoes() {
        List<String> disagreeing = new ArrayList<>();
        for (int codePoint = 0; codePoint <= Character.MAX_CODE_POINT; codePoint++) {
            String text = Character.toString(codePoint);
            List<String> terms = terms(text.getBytes(UTF_8));
            if (Characters.isLetterOrDigit(codePoint)
                    ? terms.size() != 1 || !foldsAlike(codePoint, terms)
                    : !terms.isEmpty()) {
                disagreeing.add(Integer.toHexString(codePoint));
            }
        }
        assertThat(disagreeing).isEmpty();
    }

    private static boolean foldsAlike(int codePoint, List<String> terms) {
        return IntStream.of(
                        codePoint,
                        Character.toUpperCase(codePoint),
                        Character.toLowerCase(codePoint),
                        Character.toTitleCase(codePoint),
                        terms.getFirst().codePointAt(0))
                .distinct()
                .mapToObj(Character::toString)
                .allMatch(variant -> terms(variant.getBytes(UTF_8)).equals(terms)
                        && new TextQuery(variant).matches(utf8Slice(Character.toString(codePoint))));
    }

    @Test
    void oneTokenQueryMatchesExactlyTheTermsOfAText() {
        RandomText texts = new RandomText(9);
        Random random = new Random(9);
        for (int round = 0; round < 3000; round++) {
            byte[] text = texts.text().getBytes(UTF_8);
            List<String> tokens = terms(text);
            if (round % 2 == 0 && text.length > 0) {
                text[random.nextInt(text.length)] = (byte) random.nextInt(128, 256);
            }
            List<String> terms = terms(text);
            for (String token : Iterables.concat(tokens, terms, List.of("disk", "a", "diskfull", "rr", "kf"))) {
                assertMatches(token, text, terms.contains(token));
                assertMatches(token + "*", text, terms.stream().anyMatch(term -> term.startsWith(token)));
                assertMatches("*" + token, text, terms.stream().anyMatch(term -> term.endsWith(token)));
                assertMatches("*" + token + "*", text, terms.stream().anyMatch(term -> term.contains(token)));
            }
        }
    }

    @Test
    void passesOnlyShortWordsOfAsciiLetters() {
        RandomText texts = new RandomText(4);
        for (int round = 0; round < 3000; round++) {
            byte[] text = (texts.text() + "x".repeat(round % 20) + texts.text()).getBytes(UTF_8);
            assertThat(otherTokens(text, round % 16, true)).isEqualTo(otherTokens(text, round % 16, false));
        }
    }

    private static List<List<Integer>> otherTokens(byte[] text, int maxBytes, boolean passing) {
        List<List<Integer>> found = new ArrayList<>();
        Tokenizer tokens = new Tokenizer();
        tokens.reset(text, 0, text.length);
        while (true) {
            if (passing) {
                tokens.passShortWords(maxBytes);
            }
            if (!tokens.next()) {
                return found;
            }
            if ((tokens.kinds() & (Characters.DIGIT | Characters.NOT_ASCII)) != 0
                    || tokens.end() - tokens.start() > maxBytes) {
                found.add(List.of(tokens.start(), tokens.end()));
            }
        }
    }

    private static void assertMatches(String query, byte[] text, boolean expected) {
        assertThat(new TextQuery(query).matches(Slices.wrappedBuffer(text)))
                .as(() -> query + " in " + new String(text, UTF_8))
                .isEqualTo(expected);
    }

    private static List<String> terms(byte[] text) {
        List<String> terms = new ArrayList<>();
        Tokenizer tokens = new Tokenizer();
        tokens.reset(text, 0, text.length);
        while (tokens.next()) {
            tokens.forEachTerm(term -> terms.add(term.utf8ToString()));
        }
        return terms;
    }
}
