package io.o2lake.connector;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LakeQueries.Shared.class)
final class TestFunctions {
    private final LakeQueries queries;

    TestFunctions(LakeQueries queries) {
        this.queries = queries;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to_iso8601(date_bin(INTERVAL '15' MINUTE, TIMESTAMP '2026-03-01 10:14:59.999999 UTC'))                      | 2026-03-01T10:00:00.000000Z
            to_iso8601(date_bin(INTERVAL '1' HOUR, TIMESTAMP '2026-03-01 10:14 UTC', TIMESTAMP '2030-01-01 00:20 UTC')) | 2026-03-01T09:20:00.000000Z
            to_iso8601(date_bin(INTERVAL '1' DAY, TIMESTAMP '1969-12-31 10:14 UTC'))                                    | 1969-12-31T00:00:00.000000Z
            to_iso8601(histogram_bucket(TIMESTAMP '2026-03-01 10:07 UTC', '5 Minutes'))                                 | 2026-03-01T10:05:00.000000Z
            to_iso8601(histogram_bucket(TIMESTAMP '2026-03-01 10:07 UTC', '7d'))                                        | 2026-02-23T00:00:00.000000Z
            to_iso8601(histogram_bucket(TIMESTAMP '2026-03-01 10:07 UTC', '1 day', '+08:00'))                           | 2026-02-28T16:00:00.000000Z
            ARRAY[str_match('Disk full', 'sk f'), str_match('Disk', 'disk'), str_match(NULL, 'a'), match_field('a', '')] | [true, false, null, true]
            ARRAY[str_match_ignore_case('ÉCOLE', 'éc'), match_field_ignore_case('a', 'b')]                              | [true, false]
            ARRAY[re_match('a 12', '\\b\\d+$'), re_not_match('a', 'b'), re_not_match(NULL, 'b')]                          | [true, true, null]
            ARRAY[fuzzy_match('a timeout', 'timout', 1), fuzzy_match(NULL, 'a', 1), fuzzy_match_all(NULL, 'a', 1)]      | [true, null, false]
            ARRAY[spath('{"a":{"b":"x"}}', 'a.b'), spath('{"a":{"b":1.10}}', 'a'), spath('[1]', '0'), spath('{', 'a')]  | [x, {"b":1.10}, null, null]
            ARRAY[arrcount('[1,[2,3]]'), arrcount('{"a":1}'), arrcount('[1')]                                           | [2, 0, 0]
            ARRAY[arrindex('[1,"b",3]', 1, 9), arrindex('[1]', 2, 1), arrindex('x', 0, 0)]                              | [["b",3], [], null]
            ARRAY[arrsort('[10,"a",9.5,"B"]'), arr_descending('[1,3,2]'), arrsort('[]')]                                | [[9.5,10,"B","a"], [3,2,1], null]
            ARRAY[arrjoin('["a",1,true]', '-'), arrzip('["x","y","z"]', '[1,2]', '-')]                                  | [a-1-true, ["x-1","y-2"]]
            cast_to_arr('["a",12345678901234567890,null]')                                                              | [a, 12345678901234567890, null]
            to_array_string(ARRAY['a"b', NULL])                                                                         | ["a\\"b",null]
            string_to_array_v2('a,b;;c😀d😁', ',;😀')                                                                    | [a, b, c, d😁]
            (SELECT approx_topk(v, 2) FROM (VALUES 'b', 'a', NULL, 'c', 'a', 'c', 'c') t(v))                            | [[c, 3], [a, 2]]
            (SELECT approx_topk(v % 3, 1, 10) FROM UNNEST(sequence(1, 10)) t(v))                                        | [[1, 4]]
            (SELECT approx_topk(IF(v % 2 = 0, 0, v), 1, 8) FROM UNNEST(sequence(1, 10000)) t(v))                        | [[0, 5000]]
            (SELECT array_agg(top ORDER BY g) FROM (SELECT v % 2 g, approx_topk(v / 4, 1) top FROM UNNEST(sequence(2, 6)) t(v) GROUP BY 1)) | [[[1, 2]], [[0, 1]]]
            """)
    void testValue(String expression, String expected) {
        assertThat(queries.rows("SELECT " + expression).getFirst().getFirst().toString())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            re_match(message, '(')                         | Bad regular expression
            date_bin(INTERVAL '0' SECOND, _timestamp) > now() | wider than zero
            histogram_bucket(_timestamp, '1 fortnight') > now() | is no width
            message LIKE 'a!b' ESCAPE '!'                  | Escape character must be followed
            (SELECT approx_topk(1, 0)) IS NULL             | k of at least 1
            """)
    void testABadArgumentIsNamed(String condition, String message) {
        queries.lake().ingest("arguments", "{\"message\":\"a\"}");
        queries.assertQuery("SELECT * FROM arguments WHERE " + condition)
                .failure()
                .hasMessageContaining(message);
    }
}
