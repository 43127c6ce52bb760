package io.o2lake.format.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestHecRecords {
    @Test
    void keepsEveryPartOfAnEvent() {
        assertThat(Delivered.by(Delivered.HEC, """
                        {'event':{'Msg':'hi','zone':'inner','a':{'b':1},'host':'own'},'fields':{'zone':'z1','tags':['x','y']},
                         'time':1749000000.123456,'host':'h','source':'/var/log/a','sourcetype':'json','extra':{'k':true},'index':'S'}""").onlyRow())
                .isEqualTo(ImmutableMap.builder()
                        .put("_timestamp", Bodies.MICROS)
                        .put("msg", "hi")
                        .put("zone", "z1")
                        .put("zone_2", "inner")
                        .put("a_b", 1L)
                        .put("tags", "[\"x\",\"y\"]")
                        .put("host", "own")
                        .put("host_2", "h")
                        .put("source", "/var/log/a")
                        .put("sourcetype", "json")
                        .put("extra_k", true)
                        .buildOrThrow());
    }

    @Test
    void anEventThatIsNoObjectIsTheLog() {
        assertThat(Delivered.by(
                                Delivered.HEC,
                                "{'event':'a \\'b\\''}{'event':[1]} {'event':''}\n[{'event':'c','time':null,'index':''}]")
                        .column("log"))
                .containsExactly("a \"b\"", "[1]", "", "c");
        assertThat(Delivered.by(Delivered.HEC, "{'event':{ },'fields':{}}").onlyRow())
                .isEmpty();
    }

    @Test
    void withoutATimeOfItsOwnAnEventFollowsTheRulesOfRecords() {
        assertThat(Delivered.by(Delivered.HEC, "{'event':{'@timestamp':1749000000123456}}{'event':'a','time':'soon'}")
                        .rows())
                .containsExactly(Map.of("_timestamp", Bodies.MICROS), Map.of("log", "a", "_timestamp_raw", "soon"));
    }

    @Test
    void aTimeReadsAsItWouldInAPlainRecord() {
        for (String time : List.of(
                "1749000000.1",
                "1749000000.000001",
                "1749000000.123456789",
                "1749000000.5e0",
                "9749000000.25",
                "174900000.25",
                "1749000000")) {
            assertThat(Delivered.by(Delivered.HEC, "{'event':{},'time':" + time + "}")
                            .onlyRow())
                    .isEqualTo(Delivered.by(Delivered.BULK, "{'index':{}}\n{'_timestamp':" + time + "}")
                            .onlyRow());
        }
    }

    @Test
    void theQueryGivesDefaultsAndStaysText() {
        Map<String, String> query = Map.of("host", "\",\"x\":\"", "time", "1749000000.123456");
        assertThat(Delivered.by(
                                (body, to) -> HecRecords.readEvents(body, "s", query, to),
                                "{'event':'a'}{'event':'b','host':'h'}")
                        .column("host"))
                .containsExactly("\",\"x\":\"", "h");
        assertThat(Delivered.by((body, to) -> HecRecords.readRaw(body, "s", query, to), "\uFEFF  one\r\n\r\n{'two':2}")
                        .rows())
                .containsExactly(
                        Map.of("log", "  one", "host", "\",\"x\":\"", "_timestamp", Bodies.MICROS),
                        Map.of("log", "{\"two\":2}", "host", "\",\"x\":\"", "_timestamp", Bodies.MICROS));
    }

    @Test
    void aBrokenEventCostsOnlyItselfEvenOnOneLine() {
        for (String broken : List.of(
                "{'event':'cut",
                "{'event':{'a':",
                "{'event':'a'",
                "{'event':tru}",
                "{'host':'h'}",
                "text",
                "{'event':1,'index':'no'}")) {
            for (String between : broken.endsWith(":") ? List.of("\n") : List.of("", "\n")) {
                Delivered delivered = Delivered.by(
                        Delivered.HEC, String.join(between, "{'event':'1'}", broken, "{'event':'2'}", "{'event':'3'}"));
                assertThat(delivered.column("log")).as(broken).containsExactly("1", "2", "3");
                assertThat(delivered.refusals().described())
                        .map(Refusals.Refusal::record)
                        .containsExactly(2);
            }
        }
    }

    @Test
    void manyBrokenEventsAreNotEachReadToTheEnd() {
        for (String broken : List.of("{'event':[\n", "{'event':'a'", "{'event':{'a':1,\n")) {
            assertThat(Delivered.by(Delivered.HEC, broken.repeat(100_000))
                            .refusals()
                            .count())
                    .isEqualTo(100_000);
        }
    }
}
