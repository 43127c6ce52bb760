package io.o2lake.gateway.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.airlift.units.DataSize;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.Snapshot;
import io.o2lake.format.column.ColumnType;
import io.o2lake.lake.Lake;
import io.o2lake.lake.cache.CacheConfig;
import io.o2lake.lake.cache.Caches;
import io.o2lake.lake.scan.Column;
import io.o2lake.lake.scan.Filter;
import io.o2lake.lake.scan.Scan;
import io.o2lake.lake.scan.ScanPart;
import io.o2lake.lake.scan.ScanPlanner;
import io.o2lake.lake.scan.ScanSpec;
import io.trino.spi.Page;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.VarcharType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestSettingEffects extends ServedLake {
    private static final int ROWS = 20_000;

    @Test
    void anyValueHasItsOwnPartitionAndOthersAreSkipped() throws Exception {
        List<String> values =
                List.of("cart", "a/b", "a_b", "../../x", "", "null", "连接", "连通", "x".repeat(300), "x".repeat(301));
        create(APP, "{'partition_keys':['key']}");
        publish(
                APP,
                IntStream.rangeClosed(0, values.size())
                        .mapToObj(row -> "'n':" + row + (row < values.size() ? ",'key':'" + values.get(row) + "'" : ""))
                        .toList());

        assertThat(lake.files(APP))
                .hasSize(values.size() + 1)
                .allMatch(file -> FileKey.parse(file.key().dataKey()).equals(Optional.of(file.key())));
        assertThat(lake.store().list("files/default/logs/app")).hasSize(values.size() + 1);
        for (String value : values) {
            assertFound(is("key", value), 1, Integer.toString(values.indexOf(value)));
        }
        assertFound(
                new Filter.In(new Column("key", ColumnType.VARCHAR), Domain.onlyNull(VarcharType.VARCHAR)), 1, "10");
        assertFound(new Filter.Or(List.of(is("key", "cart"), is("key", ""))), 2, "0", "4");
    }

    @Test
    void hashPartitionsAreSkippedAlsoAfterTheColumnWidened() throws Exception {
        create(APP, "{'partition_keys':[{'field':'key','types':{'hash':4}}]}");
        // Each bucket has values on both sides of those that are looked for, so bounds rule out none.
        publish(
                APP,
                IntStream.range(0, 100)
                        .mapToObj(row -> "'n':%s,'key':%s".formatted(row, row))
                        .toList());
        assertThat(lake.files(APP)).hasSize(4);
        assertFound(is("key", 50L), 1, "50");

        ingest(APP, List.of("'n':100,'key':0.5"));
        assertFound(is("key", 50.0), 1, "50");
        ingest(APP, List.of("'n':101,'key':'text'"));
        assertFound(is("key", "50"), 1, "50");
        assertThat(select(APP, is("key", "0.5"))).containsExactly("100");
    }

    @Test
    void morePartitionsThanAFlushMayHaveLoseNoRow() throws Exception {
        create(APP, "{'partition_keys':['n']}");
        publish(APP, IntStream.range(0, 300).mapToObj(row -> "'n':" + row).toList());
        assertThat(lake.files(APP)).hasSize(257);
        assertFound(is("n", 299L), 1, "299");
        assertThat(lake.column(APP, "n")).hasSize(300).doesNotHaveDuplicates();
    }

    private void assertFound(Filter filter, int files, String... rows) throws IOException {
        assertThat(select(APP, filter)).containsExactly(rows);
        assertThat(ScanPlanner.plan(lake.lake().catalog(), lake.snapshot(APP), filter))
                .filteredOn(ScanPart.Published.class::isInstance)
                .hasSize(files);
    }

    @Test
    void indexesSpareMostOfTheBytes() throws Exception {
        Random random = new Random(1);
        // With a space in them they are not taken for ids, which get a bloom filter unasked.
        List<String> ids = Stream.generate(() -> "order " + new UUID(random.nextLong(), random.nextLong()))
                .limit(ROWS + 1)
                .toList();
        Map<String, String> streams = Map.of(
                "plain",
                "{}",
                "indexed",
                "{'index_fields':['id']}",
                "bloomed",
                "{'bloom_filter_fields':['id']}",
                "worded",
                "{'full_text_search_keys':['id']}");
        for (Map.Entry<String, String> stream : streams.entrySet()) {
            create(stream.getKey(), stream.getValue());
            publish(
                    stream.getKey(),
                    IntStream.range(0, ROWS)
                            .mapToObj(row -> "'n':%s,'id':'%s'".formatted(row, ids.get(row)))
                            .toList());
        }
        String present = ids.get(7777);
        Filter absent = is("id", ids.get(ROWS));

        assertThat(bytesRead("indexed", is("id", present), 1)).isLessThan(bytesRead("plain", is("id", present), 1) / 3);
        assertThat(bytesRead("bloomed", absent, 0)).isLessThan(bytesRead("plain", absent, 0) / 5);
        assertThat(select("bloomed", is("id", present))).containsExactly("7777");

        assertThat(select("plain", matches(present))).isEmpty();
        change("plain", "{'full_text_search_keys':{'add':['id']}}");
        assertThat(bytesRead("worded", matches(present), 1)).isLessThan(bytesRead("plain", matches(present), 1) / 3);
    }

    /** Once the footers are in the cache. */
    private long bytesRead(String stream, Filter filter, int expectedRows) throws IOException {
        Lake reading = lake.lake()
                .withCaches(Caches.create(
                        new CacheConfig().setPageSize(DataSize.ofBytes(0)).setResultSize(DataSize.ofBytes(0)),
                        Optional.empty()));
        bytesRead(reading, stream, filter, expectedRows);
        return bytesRead(reading, stream, filter, expectedRows);
    }

    private long bytesRead(Lake reading, String stream, Filter filter, int expectedRows) throws IOException {
        Snapshot snapshot = lake.snapshot(stream);
        try (Scan scan = new Scan(
                reading,
                lake,
                new ScanSpec(snapshot, filter, List.of(), false),
                ScanPlanner.plan(lake.lake().catalog(), snapshot, filter))) {
            int rows = 0;
            while (!scan.isFinished()) {
                Page page = scan.advance();
                rows += page == null ? 0 : page.getPositionCount();
            }
            assertThat(rows).isEqualTo(expectedRows);
            return scan.reads().bytes();
        }
    }

    @Test
    void fieldsOutsideADefinedSchemaGoToAllAndStaySearchable() throws Exception {
        publish(APP, List.of("'n':0,'extra':'before'"));
        change(APP, "{'defined_schema_fields':['n'],'partition_keys':['zone']}");
        publish(APP, List.of("'n':1,'extra':'during','log':'text','trace_id':'t','zone':'z','size':2"));
        change(APP, "{'defined_schema_fields':[]}");
        ingest(APP, List.of("'n':2,'extra':'after'"));

        assertThat(get("/app/schema").get("schema").findValuesAsText("name"))
                .containsExactlyInAnyOrder("_timestamp", "n", "extra", "log", "trace_id", "zone", "_all");
        assertThat(lake.column(APP, "extra")).containsExactly("before", null, "after");
        assertThat(lake.column(APP, "_all")).containsExactly(null, "{\"extra\":\"during\",\"size\":\"2\"}", null);
        assertThat(select(APP, matches("during"))).containsExactly("1");
    }

    @Test
    void aPinnedColumnTakesWhatFitsAndWidensOnceItIsFreed() throws Exception {
        create(APP, "{'pinned_types':[{'name':'code','type':'Int64'},{'name':'zip','type':'Utf8'}]}");
        publish(APP, List.of("'code':200,'zip':1234", "'code':'404','zip':true", "'code':'n/a'", "'code':1.5"));
        assertThat(lake.snapshot(APP).schema().columns())
                .containsEntry("code", ColumnType.BIGINT)
                .containsEntry("zip", ColumnType.VARCHAR);
        assertThat(lake.column(APP, "zip")).containsExactly("1234", "true", null, null);
        assertThat(lake.column(APP, "_all")).containsExactly(null, null, "{\"code\":\"n/a\"}", "{\"code\":\"1.5\"}");

        change(APP, "{'pinned_types':{'remove':['code']}}");
        ingest(APP, List.of("'code':'n/a'"));
        assertThat(lake.column(APP, "code")).containsExactly("200", "404", null, null, "n/a");
    }

    @Test
    void retentionRefusesAndExpiresOlderRows() throws Exception {
        create(APP, "{'data_retention':4}");
        publish(APP, List.of("'n':0"));
        assertThat(lake.lake().catalog().removals().expireByAge()).isZero();

        change(APP, "{'data_retention':2}");
        assertThat(call("POST", "/api/default/app/_json", "{'_timestamp':" + micros + "}", 400)
                        .toString())
                .contains("retention of 2 days");
        assertThat(lake.lake().catalog().removals().expireByAge()).isEqualTo(1);
        assertThat(get("/app/schema").at("/stats/doc_num").asInt(-1)).isZero();

        change(APP, "{'data_retention':0}");
        ingest(APP, List.of("'n':1"));
        assertThat(lake.column(APP, "n")).containsExactly("1");
    }

    @Test
    void statisticsAreThoseOfThePublishedFiles() throws Exception {
        publish(APP, List.of("'log':'" + "x".repeat(1 << 19) + "'", "'n':1"));
        call("POST", "/api/default/app/_json", "{'_timestamp':" + (micros + 5) + "}", 200);
        lake.flush();
        ingest(APP, List.of("'n':3"));

        JsonNode stats = get("/app/schema").get("stats");
        assertThat(Stream.of("doc_num", "file_num", "doc_time_min", "doc_time_max")
                        .map(name -> stats.get(name).asLong()))
                .containsExactly(3L, 2L, micros, micros + 5);
        assertThat(stats.get("storage_size").asDouble()).isCloseTo(0.5, within(0.001));
        assertThat(stats.get("compressed_size").asDouble()).isEqualTo(megabytes("files/default/logs"));
        assertThat(stats.get("index_size").asDouble()).isEqualTo(megabytes("files/default/index"));
    }

    private double megabytes(String folder) throws IOException {
        return lake.store().list(folder).values().stream()
                        .mapToDouble(bytes -> bytes)
                        .sum()
                / (1 << 20);
    }
}
