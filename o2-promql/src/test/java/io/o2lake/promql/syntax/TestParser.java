package io.o2lake.promql.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.promql.QueryException;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Regexes;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestParser {
    @ParameterizedTest
    @CsvSource(delimiterString = "→", quoteCharacter = '§', textBlock = """
            SUM(rate(a{z='1',b=~`\\d`,}[90s]))BY(job,) → sum by (job) (rate(a{b=~"\\\\d",z="1"}[1m30s]))
            a offset -5m @ 3.5 → a @ 3.500 offset -5m
            a:b[300] smoothed @ end() → a:b[5m] smoothed @ end()
            a[1h:] offset (step()*2) → a[1h:] offset (step() * 2)
            a>bool ignoring(x)group_left b → a > bool ignoring (x) group_left () b
            a+on()fill_right(-1)fill_left(2)b → a + on () fill_left (2) fill_right (-1) b
            sum + offset - fill → sum + offset - fill
            {"a.b","é"!="\\303\\251\\n"} → {"é"!="é\\n",__name__="a.b"}
            count without()(-a ^ -1e3 ^ inf) # why → count without () (-a ^ -1000 ^ +Inf)
            topk(0x1_0, min_over_time(a[90d:14d])) → topk(16, min_over_time(a[90d:2w]))
            """)
    void printsWhatItParsed(String query, String printed) {
        assertThat(Printer.oneLine(Parser.parse(query))).isEqualTo(printed);
        assertThat(Printer.oneLine(Parser.parse(printed))).isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "→", quoteCharacter = '§', textBlock = """
            §  § → 1:1: parse error: no expression found in input
            sum(a → 1:6: parse error: unclosed left parenthesis
            a{é="é" → 1:3: parse error: unexpected character: 'é'
            a{b="é" c} → 1:10: parse error: unexpected identifier "c" in label matching, expected "," or "}"
            a{b=1} → 1:5: parse error: unexpected number "1" in label matching, expected string
            a{b="c} → 1:5: parse error: unterminated quoted string
            a{b="\\d"} → 1:5: parse error: unknown escape sequence U+0064 'd'
            a{b=~"("} → 1:3: parse error: error parsing regexp: missing closing ): `(`
            a{b=~"((c{999}){999}){999}"} → 1:3: parse error: error parsing regexp: its repeats are too large, or its groups nested too deep
            {a=~".*"} → 1:1: parse error: vector selector must contain at least one non-empty matcher
            a{__name__="b"} → 1:1: parse error: metric name must not be set twice: "a" or "b"
            rate(a) → 1:6: parse error: expected type range vector in call to function "rate", got instant vector
            round() → 1:1: parse error: expected at least 1 argument(s) in call to "round", got 0
            1 + Rate(a[5m]) → 1:5: parse error: unknown function with name "Rate"
            topk(a) → 1:1: parse error: wrong number of arguments for aggregate expression provided, expected 2, got 1
            1 > 2 → 1:3: parse error: comparisons between scalars must use BOOL modifier
            a and 1 → 1:1: parse error: set operator "and" not allowed in binary scalar expression
            a + * b → 1:5: parse error: unexpected <op:*>
            a[5m1h] → 1:3: parse error: bad number or duration syntax: "5m1h"
            a[0] → 1:3: parse error: duration must be greater than 0
            a[1e10] → 1:3: parse error: duration out of range
            a[$__rate_interval] → 1:3: parse error: unexpected character: '$'
            (a)[5m] → 1:4: parse error: ranges only allowed for vector selectors
            a offset 1m[5m] → 1:12: parse error: no offset modifiers allowed before range
            a @ 1 @ 2 → 1:1: parse error: @ <timestamp> may not be set multiple times
            a @ 1e300 → 1:5: parse error: timestamp out of bounds for @ modifier: 1e+300
            1e999 → 1:1: parse error: error parsing number: 1e999 is out of range
            """)
    void saysWhereAndWhy(String query, String message) {
        assertThatThrownBy(() -> Parser.parse(query))
                .isInstanceOf(QueryException.class)
                .hasMessage(message);
    }

    @Test
    void countsLines() {
        assertThatThrownBy(() -> Parser.parse("\uFEFFsum(\r\n  # note\r\n  a b)"))
                .hasMessageStartingWith("3:5: ");
    }

    @Test
    void breaksLongLines() {
        String selector = "a_rather_long_name_of_a_metric_total{job=\"api\",namespace=\"production\"}";
        assertThat(Printer.pretty(
                        Parser.parse("topk(3, sum by(pod)(rate(%1$s[5m])) / -(%1$s + %1$s))".formatted(selector))))
                .isEqualTo("""
                        topk(
                          3,
                            sum by (pod) (rate(%1$s[5m]))
                          /
                            -(
                                %1$s
                              +
                                %1$s
                            )
                        )""".formatted(selector));
    }

    @Test
    void literalShortcutsMatchAsTheAutomatonDoes() {
        Random random = new Random(1);
        List<String> pieces = List.of("a", "b", ".*", ".+", "|", "\\.", "\\\\", "(", ")", "\\|", "?", "\n", "\\");
        List<String> values = List.of("", "a", "b", "ab", "ba", "a.", "a\n", "\\", "a\\", "|", ".", "..", "aab");
        int compared = 0;
        for (int i = 0; i < 20_000; i++) {
            String regex = random.ints(random.nextInt(5), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            com.google.re2j.Pattern pattern;
            try {
                pattern = Regexes.compile(regex);
            } catch (IllegalArgumentException _) {
                assertThatThrownBy(() -> new Matcher("x", Matcher.Kind.REGEX, regex), regex)
                        .isInstanceOf(IllegalArgumentException.class);
                continue;
            }
            Matcher matcher = new Matcher("x", Matcher.Kind.REGEX, regex);
            assertThat(values.stream().filter(matcher::matches))
                    .as(regex)
                    .isEqualTo(values.stream().filter(pattern::matches).toList());
            compared++;
        }
        assertThat(compared).isGreaterThan(5000);
    }
}
