package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TestSearchDialect {
    private static final long START = 1_796_292_000_000_000L;
    private static final long END = START + 90 * 60_000_000L;

    private final SearchApi api;

    TestSearchDialect(ServerProcess server) throws Exception {
        this.api = new SearchApi(server);
        ServerProcess.succeed(
                server.call("POST", "/api/default/streams/dialect", "{\"settings\":{\"data_retention\":36500}}"));
        server.ingest("dialect", """
                {"_timestamp":1796292000000001,"n":1,"log":"Disk full","code":200,"key":"a","ok":true,"took":0.5}
                {"_timestamp":1796292030000000,"n":2,"log":"it's a disk? \\"yes\\" \\\\","code":500,"ok":false,"took":1}
                {"_timestamp":1796292090000000,"n":3,"log":"连接超时","code":"404","key":"a","took":2.75}
                {"_timestamp":1796295600000000,"n":4,"log":"100% done_","code":"none","key":"b"}
                {"_timestamp":1796297400000000,"n":5,"log":"disk","code":200,"key":"b"}""");
    }

    @TestFactory
    Stream<DynamicTest> testEachQuery() throws IOException {
        List<String> lines = Resources.readLines(Resources.getResource("dialect.txt"), UTF_8).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return Lists.partition(lines, 2).stream()
                .map(pair -> DynamicTest.dynamicTest(pair.getFirst(), () -> check(pair.getFirst(), pair.getLast())));
    }

    private void check(String sql, String expected) throws Exception {
        JsonNode reply = api.search(SearchApi.request(sql, START, END));
        if (expected.startsWith("[")) {
            assertThat(reply.path("hits").toString()).as("%s", reply).isEqualTo(expected);
        } else {
            assertThat(reply.path("code").asText()).as("%s", reply).isEqualTo(expected.substring(0, 5));
            assertThat(reply.path("message").asText()).contains(expected.substring(6));
        }
    }

    @Test
    void testLayoutAndLength() throws Exception {
        check(
                "-- errors\r\nSELECT sum(n) s /* all */\r\nFROM dialect\n\n\n\nWHERE log <> '\n\n\n'\n\n\n AND n < 3 -- done",
                "[{\"s\":3}]");
        check(
                IntStream.range(3, 1000)
                        .mapToObj(n -> "n = " + n)
                        .collect(joining(" OR ", "SELECT sum(n) s FROM dialect WHERE ", "")),
                "[{\"s\":7}]");
        check("SELECT " + "-(".repeat(50_000) + "1" + ")".repeat(50_000), "20001 The SQL is");
    }
}
