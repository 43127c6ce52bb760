package io.o2lake.format.record;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestBulkRecords {
    private final List<String> items = new ArrayList<>();

    private Delivered read(String body) {
        return Delivered.by(
                (slice, to) -> BulkRecords.read(
                        slice,
                        "s",
                        to,
                        (action, refusal) -> items.add("%s %s %s"
                                .formatted(action.verb(), action.index(), requireNonNullElse(refusal, "ok")))),
                body);
    }

    @Test
    void itemsComeInRequestOrderAcrossStreams() {
        Delivered delivered = read("""
                \uFEFF{'index':{'_index':'A'}}\r
                {'n':1}\r

                { 'create' : { '_type' : '_doc', '_id' : 'x', '_index' : 'b' } }
                  {'n':2}
                {'delete':{'_index':'a','_id':'x'}}
                {'index':{'_index':'nowhere'}}
                {'n':3}
                {'index':{'_index':'a','_id':7}}
                {'n':4,'index':{'_index':'b'}}
                {'index':{'_id':null}}
                {'n':5,'@timestamp':'2025-06-04T01:20:00.123456Z'}""");
        assertThat(items)
                .containsExactly(
                        "index A ok",
                        "create b ok",
                        "delete a ok",
                        "index nowhere not that stream",
                        "index a ok",
                        "index s ok");
        assertThat(delivered.streams())
                .isEqualTo(Map.of(
                        "a", List.of(Map.of("n", 1L), Map.of("n", 4L, "index__index", "b", "_id", "7")),
                        "b", List.of(Map.of("n", 2L, "_id", "x")),
                        "s", List.of(Map.of("n", 5L, "_timestamp", Bodies.MICROS))));
    }

    @Test
    void aBadDocumentCostsOnlyItsItem() {
        Delivered delivered =
                read(Stream.of("{'n':1}", "{'n':", "7", "{'n':2} {}", "{'_timestamp':'2001-01-01'}", "{'n':3}")
                                .map(document -> "{'index':{}}\n" + document + "\n")
                                .collect(joining())
                        + "{'index':{}}\n");
        assertThat(delivered.column("n")).containsExactly(1L, 3L);
        assertThat(items).hasSize(7);
        assertThat(String.join("\n", items))
                .containsSubsequence(
                        "ok", "cut off", "not a JSON object", "more follows", "retention", "ok", "no document follows");
        assertThat(delivered.refusals().described()).map(Refusals.Refusal::line).containsExactly(4, 6, 8, 10, 13);
    }

    @Test
    void anUpdateAppendsItsDocumentAndLosesNothingElse() {
        assertThat(read("""
                        {'update':{}}
                        {'doc_as_upsert':true,'doc':{'n':1}}
                        {'update':{}}
                        {'doc':{'n':2},'upsert':{'n':3}}
                        {'update':{}}
                        {'n':4}""").rows())
                .containsExactly(Map.of("n", 1L), Map.of("doc_n", 2L, "upsert_n", 3L), Map.of("n", 4L));
    }

    @Test
    void aLineThatIsNoActionCostsTheRequest() {
        for (String line : List.of(
                "{'n':1}",
                "{}",
                "{'index':7}",
                "{'index':{}} x",
                "{'index':{},'create':{}}",
                "{'index':{'_ind",
                "text")) {
            Delivered.assertBadBody(
                    Delivered.BULK, "{'index':{}}\n{'n':1}\n" + line + "\n{'n':2}\n", "line 3 should be an action");
        }
        Delivered.assertBadBody(Delivered.BULK, "{'index':{'_id':'%s'}}\n{}".formatted("x".repeat(513)), "512");
    }
}
