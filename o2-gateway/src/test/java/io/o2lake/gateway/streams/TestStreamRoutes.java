package io.o2lake.gateway.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.testing.Concurrently;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestStreamRoutes extends ServedLake {
    @Test
    void aCreatedStreamReadsBackAndIsDeleted() throws Exception {
        assertThat(call("POST", STREAMS + "/Web--API?type=logs", """
                {'fields':[{'name':'_timestamp','type':'Int64'},{'name':'User.Id','type':'Int64'},{'name':'ok','type':'boolean'}],
                 'settings':{'partition_keys':[{'field':'Service'},{'field':'user_id','types':{'hash':8}},{'field':'off','disabled':true}],
                   'full_text_search_keys':{'remove':['message','msg','content','data','body','json','error','llm_input','llm_output']},
                   'index_fields':['host'],'defined_schema_fields':['ok','_timestamp'],'pinned_types':[{'name':'took','type':'Float64'}],
                   'data_retention':7,'max_query_range':0,'store_original_data':false,'flatten_level':null,'distinct_value_fields':{'add':[],'remove':[]}}}
                """, 200))
                .isEqualTo(json("{'code':200,'message':'The stream is created'}"));
        JsonNode described = get("/web_api/schema");
        assertThat(described).isEqualTo(json("""
                {'name':'web_api','stream_type':'logs','storage_type':'disk','total_fields':4,
                 'schema':[{'name':'_timestamp','type':'Int64'},{'name':'user_id','type':'Int64'},{'name':'ok','type':'Boolean'},{'name':'took','type':'Float64'}],
                 'uds_schema':[{'name':'ok','type':'Boolean'}],
                 'settings':{'partition_keys':{'L0':{'field':'service','types':'value','disabled':false},'L1':{'field':'user_id','types':{'hash':8},'disabled':false}},
                   'full_text_search_keys':['log'],'index_fields':['host','operation_name','service_name','trace_id'],
                   'bloom_filter_fields':['session_id','trace_id'],'defined_schema_fields':['ok'],
                   'pinned_types':[{'name':'took','type':'Float64'}],'data_retention':7},
                 'stats':{'doc_time_min':0,'doc_time_max':0,'doc_num':0,'file_num':0,'storage_size':0.0,'compressed_size':0.0,'index_size':0.0}}
                """));
        assertRefused("POST", "/web_api", "{}", 400, "exists already");
        assertThat(lake.lake().catalog().streams().undescribed()).isEmpty();

        publish("web_api", List.of("'ok':true"));
        call("DELETE", STREAMS + "/web_api?delete_all=true", "", 200);
        assertThat(get("")).isEqualTo(json("{'list':[],'total':0}"));
        call("POST", STREAMS + "/web_api", "", 200);
        assertThat(lake.column("web_api", "ok")).isEmpty();
        assertThat(lake.snapshot("web_api").schema().settings()).isEqualTo(StreamSettings.DEFAULT);
    }

    @Test
    void aChangeTouchesOnlyWhatItNames() throws Exception {
        create(APP, "{'data_retention':7,'partition_keys':['a','b'],'pinned_types':[{'name':'p','type':'Utf8'}]}");
        JsonNode settings = get("/app/schema").get("settings");
        change(APP, "{'data_retention':null,'index_fields':null}");
        change(APP, settings.toString());
        assertThat(get("/app/schema").get("settings")).isEqualTo(settings);

        change(
                APP,
                "{'partition_keys':{'add':[{'field':'c','types':{'hash':2}}],'remove':[{'field':'a'}]},'pinned_types':{'remove':['p']}}");
        Concurrently.run(4, thread -> {
            change(
                    APP,
                    "{'bloom_filter_fields':{'add':['b%s'],'remove':['trace_id','session_id','never']}}"
                            .formatted(thread));
            return thread;
        });
        assertThat(lake.snapshot(APP).schema().settings())
                .isEqualTo(new StreamSettings(
                        StreamSettings.DEFAULT.fullTextFields(),
                        StreamSettings.DEFAULT.indexFields(),
                        Set.of("b0", "b1", "b2", "b3"),
                        List.of(new PartitionKey("b", 0), new PartitionKey("c", 2)),
                        Set.of(),
                        Map.of(),
                        7));
    }

    @Test
    void theListingFiltersSortsAndPages() throws Exception {
        publish("web_a", List.of("'n':1", "'n':2"));
        publish("web_b", List.of("'n':1", "'n':2", "'n':3"));
        publish("db", List.of("'n':1"));
        call("POST", "/api/other/streams/web_c", "", 200);

        assertListed("", 3, "db", "web_a", "web_b");
        assertListed("?keyword=WEB&type=logs", 2, "web_a", "web_b");
        assertListed("?sort=doc_num&asc=false&offset=1&limit=1", 3, "web_a");
        assertListed("?offset=9", 3);
        assertListed("?type=metrics", 0);
        assertThat(get("").findValues("schema")).isEmpty();
        assertThat(get("?fetchSchema=true").at("/list/0")).isEqualTo(get("/db/schema"));
        assertThat(call("GET", "/api/OTHER/streams", "", 200).get("total").asInt())
                .isEqualTo(1);
        assertThat(call("GET", "/api/nobody/streams", "", 200).get("total").asInt())
                .isZero();

        assertRefused("GET", "?sort=colour", "", 400, "sort is one of");
        assertRefused("GET", "?limit=-1", "", 400, "limit must be");
        assertRefused("GET", "?offset=x", "", 400, "offset must be");
    }

    private void assertListed(String query, int total, String... names) throws Exception {
        JsonNode reply = get(query);
        assertThat(reply.get("list"))
                .extracting(stream -> stream.get("name").asText())
                .containsExactly(names);
        assertThat(reply.get("total").asInt()).isEqualTo(total);
    }

    @Test
    void badSettingsAreNamedAndChangeNothing() throws Exception {
        create(APP, "{}");
        StreamSchema before = lake.snapshot(APP).schema();
        for (String line : """
                [] | must be a JSON object
                {'retention':7} | retention is not supported
                {'store_original_data':true} | store_original_data is not supported
                {'max_query_range':0.5} | max_query_range is not supported
                {'data_retention':'7'} | whole number of days
                {'data_retention':1.5} | whole number of days
                {'data_retention':-1} | 1 to 36500 days
                {'data_retention':36501} | 1 to 36500 days
                {'index_fields':'host'} | index_fields must be a list
                {'index_fields':{'add':'host'}} | index_fields must be a list
                {'index_fields':{'set':['host']}} | index_fields must be a list
                {'index_fields':{'L0':'host'}} | index_fields must be a list
                {'index_fields':['']} | names no field
                {'index_fields':{'remove':[7]}} | names no field
                {'bloom_filter_fields':['_seq']} | own columns
                {'bloom_filter_fields':['LONG']} | at most 255 characters
                {'full_text_search_keys':MANY} | at most 64 full-text fields
                {'partition_keys':['a','b','c','d','e']} | at most 4 partition keys
                {'partition_keys':['_timestamp']} | own columns
                {'partition_keys':[{'field':'a','types':'prefix'}]} | prefix
                {'partition_keys':[{'field':'a','types':{'hash':0}}]} | buckets
                {'partition_keys':[{'field':'a','types':{'hash':1025}}]} | 1 to 1024 buckets
                {'pinned_types':[{'name':'a','type':'Date'}]} | There is no type
                {'pinned_types':['a']} | There is no type
                {'data_retention':1,'data_retention':2} | not valid JSON
                { | not valid JSON
                {} {} | not valid JSON
                """.lines().toList()) {
            List<String> parts = Splitter.on(" | ").splitToList(line);
            String settings = parts.getFirst().replace("LONG", "x".repeat(256)).replace("MANY", list(65, "'f%s'"));
            assertRefused("PUT", "/app/settings", settings, 400, parts.getLast());
            assertRefused("POST", "/new", "{'settings':" + settings + "}", 400, parts.getLast());
        }
        assertThat(lake.lake().catalog().streams().list("default")).containsExactly(before);
    }

    @Test
    void badRequestsAreRefused() throws Exception {
        create(APP, "{}");
        assertRefused("PUT", "/app/settings", "", 400, "must be a JSON object");
        assertRefused("PUT", "/app/settings", "\0\0\0{\u007f\u007f\u007f\u007f", 400, "not valid JSON");
        assertRefused("PUT", "/app/settings", " ".repeat((1 << 20) + 1), 413, "1 MiB");
        assertRefused("POST", "/new", "7", 400, "must be a JSON object");
        assertRefused("POST", "/new", "{'data_retention':7}", 400, "fields and settings");
        assertRefused("POST", "/new", "{'fields':[{'name':'_all','type':'Utf8'}]}", 400, "own columns");
        assertRefused(
                "POST",
                "/new",
                "{'fields':" + list(1001, "{'name':'f%s','type':'Utf8'}") + "}",
                400,
                "at most 1000 columns");
        assertRefused(
                "POST",
                "/new",
                "{'fields':[{'name':'a','type':'Utf8'}],'settings':{'pinned_types':[{'name':'a','type':'Int64'}]}}",
                400,
                "types only widen");
        assertRefused("POST", "/new?type=metrics", "", 400, "first sample");
        assertRefused("POST", "/" + "x".repeat(201), "", 400, "1 to 200");
        assertRefused("POST", "/%E8%BF%9E", "", 400, "Latin letter");
        call("POST", "/api/acme_traces/streams/new", "", 400);

        assertRefused("GET", "/unknown/schema", "", 404, "no stream default.unknown");
        assertRefused("PUT", "/unknown/settings", "{}", 404, "no stream");
        assertRefused("DELETE", "/unknown", "", 404, "no stream");
        assertRefused("DELETE", "/app?type=traces", "", 404, "no stream");

        password = "mistyped";
        assertRefused("GET", "", "", 401, "Authentication failed");
        assertRefused("GET", "/app/schema", "", 401, "Authentication failed");
        assertRefused("POST", "/new", "", 401, "Authentication failed");
        assertRefused("PUT", "/app/settings", "{}", 401, "Authentication failed");
        assertRefused("DELETE", "/app", "", 401, "Authentication failed");
        assertThat(lake.lake().catalog().streams().records())
                .containsExactly(new StreamRecord(lake.snapshot(APP).schema(), false));
    }

    @Test
    void aStreamMayBeNamedStreams() throws Exception {
        ingest("streams", List.of("'n':1"));
        call("POST", STREAMS + "/_multi", "{'n':2}", 200);
        assertThat(lake.column("streams", "n")).containsExactly("1", "2");
        assertListed("", 1, "streams");
    }

    @Test
    void aChangeHoldsWhileTheStoreIsAway() throws Exception {
        create(APP, "{}");
        Files.move(lake.path(""), lake.path("").resolveSibling("away"));
        assertThat(call("DELETE", STREAMS + "/app", "", 200).get("message").asText())
                .startsWith("The stream is deleted, and the store will record that");
        assertListed("", 0);
        assertThat(lake.lake().catalog().streams().undescribed()).hasSize(1);
    }

    private static String list(int count, String item) {
        return IntStream.range(0, count).mapToObj(item::formatted).toList().toString();
    }

    private void assertRefused(String method, String path, String body, int status, String message) throws Exception {
        assertThat(call(method, STREAMS + path, body, status).get("message").asText())
                .contains(message);
    }
}
