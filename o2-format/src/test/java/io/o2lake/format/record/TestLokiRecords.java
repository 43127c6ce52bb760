package io.o2lake.format.record;

import static io.o2lake.format.record.Bodies.lokiEntry;
import static io.o2lake.format.record.Bodies.lokiRequest;
import static io.o2lake.format.record.Bodies.lokiStream;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestLokiRecords {
    private static Delivered protobuf(String labels, byte[]... entries) {
        return Delivered.by(Delivered.LOKI_PROTOBUF, lokiRequest(lokiStream(labels, entries)));
    }

    @Test
    void bothFormsGiveTheSameRows() {
        List<Map<String, Object>> expected = List.of(
                Map.of(
                        "_timestamp",
                        Bodies.MICROS,
                        "message",
                        "a\n\"é😀",
                        "app_name",
                        "x",
                        "app_name_2",
                        "y",
                        "message_2",
                        "label"),
                Map.of("_timestamp", Bodies.MICROS, "message", "", "app_name", "x", "message_2", "label"));
        assertThat(Delivered.by(Delivered.LOKI_JSON, """
                        {'streams':[{'values':[['%1$s','a\\n\\'\\u00e9\\ud83d\\ude00',{'app_name':'y'}],[%1$s,'',null]],
                                     'stream':{'App.Name':'x','message':'label'}}]}""".formatted(Bodies.NANOS))
                        .rows())
                .isEqualTo(expected);
        assertThat(protobuf(
                                "{\"App.Name\"=\"x\", message=\"label\"}",
                                lokiEntry(Bodies.NANOS, "a\n\"é😀", Map.of("app_name", "y")),
                                lokiEntry(Bodies.NANOS, "", Map.of()))
                        .rows())
                .isEqualTo(expected);
    }

    @Test
    void aLabelNamesTheStream() {
        Delivered delivered = Delivered.by(
                Delivered.LOKI_JSON,
                Stream.of(
                                "'stream_name':'b','o2_stream_name':'a'",
                                "'stream_name':'b'",
                                "",
                                "'stream_name':'no'",
                                "'stream_name':'a'")
                        .map(labels -> "{'stream':{%s},'values':[['0','x']]}".formatted(labels))
                        .collect(joining(",", "{'streams':[", "]}")));
        assertThat(Maps.transformValues(delivered.streams(), List::size)).isEqualTo(Map.of("a", 2, "b", 1, "s", 1));
        assertThat(delivered.reasons()).containsExactly("not that stream");
    }

    @Test
    void labelsAreQuotedAsInGo() {
        assertThat(protobuf(
                                "{ a = \"\\\"\\\\\\n\\t\\x41\\101\\u00e9\\U0001F600,}\" ,b=\"C:\\dir\",}",
                                lokiEntry(0, "x", Map.of()))
                        .onlyRow())
                .containsEntry("a", "\"\\\n\tAAé😀,}")
                .containsEntry("b", "C:\\dir");
        for (String labels : List.of(
                "{a}", "{a=b}", "{a=\"b}", "a=\"b\"", "{a=\"b\" c=\"d\"}", "{a=\"\\xff\"}", "{a=\"\\ud800\"}", "{}}")) {
            assertThat(protobuf(labels, lokiEntry(0, "x", Map.of()), lokiEntry(0, "y", Map.of()))
                            .reasons())
                    .as(labels)
                    .hasSize(2)
                    .allMatch(reason -> reason.startsWith("of its labels"));
        }
    }

    @Test
    void aBadEntryCostsOnlyItselfAndABadTimeNothing() {
        Delivered delivered = Delivered.by(Delivered.LOKI_JSON, """
                {'streams':[{'values':[['1000000000000000000','too old'],['now','a\\ud800'],['0'],7,['0','\\q'],['0','b',{'n':5}]]}]}""");
        assertThat(delivered.rows())
                .containsExactly(
                        Map.of("message", "a\uFFFD", "_timestamp_raw", "now"),
                        Map.of("message", "b", "n", "5", "_timestamp_raw", "0"));
        assertThat(delivered.refusals().described())
                .map(Refusals.Refusal::record)
                .containsExactly(1, 3, 4, 5);
    }

    @Test
    void jsonOfAnotherFormIsRefused() {
        for (String body :
                List.of("{}", "{'streams':[]}", "{'streams':[{'labels':'{}','entries':[{'line':'old API'}]}]}")) {
            Delivered.assertBadBody(Delivered.LOKI_JSON, body, "no member of 'streams' had any 'values'");
        }
    }
}
