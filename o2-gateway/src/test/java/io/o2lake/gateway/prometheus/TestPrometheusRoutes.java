package io.o2lake.gateway.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.o2lake.catalog.Authenticator;
import io.o2lake.http.HttpServer;
import io.o2lake.promql.Engine;
import io.o2lake.promql.script.MemoryStorage;
import io.o2lake.promql.script.Script;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Metadata;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.testing.Eventually;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The API over series in memory. JSON is written with single quotes here. */
final class TestPrometheusRoutes {
    private static final String API = "/api/default/prometheus/api/v1/";
    private static final String SIGNED = "Basic " + Base64.getEncoder().encodeToString("root:word".getBytes(UTF_8));
    private static final String ENDLESS = "quantile_over_time(0.5, vector(time())[12h:1s])[12h:1s]";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final MemoryStorage STORAGE = new MemoryStorage(10);
    private static HttpServer server;

    private record Described(SeriesSource series) implements SeriesSource {
        @Override
        public List<Partition> select(Selection selection) {
            if (selection.matchers().contains(Matcher.equal(Labels.NAME, "away"))) {
                throw new UncheckedIOException(new IOException("The store is away"));
            }
            return series.select(selection);
        }

        @Override
        public List<Metadata> metadata(Optional<String> metric) {
            return Stream.of(
                            new Metadata("up", "gauge", "Is it \"up\"?", ""),
                            new Metadata("size", "histogram", "", "bytes"))
                    .filter(metadata -> metric.map(metadata.metric()::equals).orElse(true))
                    .toList();
        }

        @Override
        public Map<Labels, List<Exemplar>> exemplars(Selection selection) {
            return series(selection).stream()
                    .collect(Collectors.toMap(
                            labels -> labels, _ -> List.of(new Exemplar(Labels.of("trace_id", "ab"), 1050, 0.5))));
        }
    }

    @BeforeAll
    static void start() {
        Script.run(
                "",
                """
                load 1m
                  up{job="a;b"} 1 0.5 NaN
                  up{job="é\\n", "net.peer"="x"} -Inf 1e21 1.5e-7
                  size 12345678.5 {{count:6 sum:2.5 z_bucket:1 z_bucket_w:0.25 buckets:[2 0 1] n_buckets:[2]}} {{}}
                """
                        + IntStream.range(0, 100)
                                .mapToObj("wide{id='%s'} 0+0.25x999\n"::formatted)
                                .collect(Collectors.joining()),
                new Engine(ForkJoinPool.commonPool(), 1),
                STORAGE);
        PromqlConfig config = new PromqlConfig().setMaxSamples(900_000).setMaxConcurrentQueries(1);
        server = new HttpServer(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Authenticator("root", List.of("word")),
                () -> true,
                routes -> PrometheusRoutes.register(
                        routes,
                        config,
                        (_, allowPartial) -> new Sources.View(
                                new Described(STORAGE),
                                () -> allowPartial ? List.of("Ingester 2 is away") : List.of())));
    }

    @AfterAll
    static void stop() {
        CLIENT.shutdownNow();
        server.close();
    }

    @Test
    void testResultsOfEachType() throws Exception {
        assertData("query", "{'resultType':'scalar','result':[-1.050,'2']}", "query=1+1", "time=-1.05");
        assertData("query", "{'resultType':'string','result':[60,'a']}", "query='a'", "time=1970-01-01T01:01:00+01:00");
        assertData(
                "query",
                "{'resultType':'vector','result':[{'metric':{'__name__':'up','job':'a;b'},'value':[61.001,'0.5']}]}",
                "query=up{job='a;b'}",
                "time=61.001");
        assertData("query", "{'resultType':'vector','result':[]}", "query=up", "time=61", "lookback_delta=1s");
        assertData(
                "query_range",
                "{'resultType':'matrix','result':["
                        + "{'metric':{'__name__':'up','job':'a;b'},'values':[[0,'1'],[60,'0.5'],[120,'NaN']]},"
                        + "{'metric':{'__name__':'up','job':'é\\n','net.peer':'x'},'values':[[0,'-Inf'],[60,'1e+21'],[120,'1.5e-07']]}]}",
                "query=up",
                "start=0",
                "end=120",
                "step=1m");
        String buckets =
                "{'count':'6','sum':'2.5','buckets':[[1,'-1','-0.5','2'],[3,'-0.25','0.25','1'],[0,'0.5','1','2'],[0,'2','4','1']]}";
        assertData(
                "query",
                "{'resultType':'vector','result':[{'metric':{'__name__':'size'},'histogram':[60," + buckets + "]}]}",
                "query=size",
                "time=60");
        assertData(
                "query",
                "{'resultType':'matrix','result':[{'metric':{'__name__':'size'},'values':[[0,'12345678.5']],'histograms':[[60,"
                        + buckets + "],[120,{'count':'0','sum':'0'}]]}]}",
                "query=size[5m]",
                "time=120");
    }

    @Test
    void testLookups() throws Exception {
        assertData(
                "series",
                "[{'__name__':'size'},{'__name__':'up','job':'a;b'}]",
                "match[]=up{job=~'a.*'}",
                "match[]={job='a;b'}",
                "match[]=size");
        assertData("series", "[]", "match[]=up", "start=1000");
        assertData(
                "labels",
                "['__name__','id','job','net.peer']",
                "start=-292273086-05-16T16:47:06Z",
                "end=292277025-08-18T07:12:54.999999999Z");
        assertData("labels", "['__name__','id']", "match[]=wide{id=~'" + "0|".repeat(5000) + "1'}");
        assertData(
                "label/__name__/values", "['size','up','wide']", "start=-9223309901257974", "end=9223309901257974.999");
        assertData("label/U__net_2e_peer/values", "['x']");
        assertData("format_query", "'sum by (a) (up)'", "query=sum(up)by(a)");
        assertData(
                "query_exemplars",
                "[{'seriesLabels':{'__name__':'size'},'exemplars':[{'labels':{'trace_id':'ab'},'value':'0.5','timestamp':1.050}]}]",
                "query=rate(size[1m]) / size");
        assertThat(get("metadata", "metric=up").body())
                .isEqualTo(success("{'up':[{'type':'gauge','help':'Is it \\'up\\'?','unit':''}]}"));
        assertThat(get("metadata", "limit=1").body())
                .isEqualTo(success("{'size':[{'type':'histogram','help':'','unit':'bytes'}]}"));
        assertThat(get("status/buildinfo").body()).contains("\"version\":\"3.");
    }

    @Test
    void testWarningsAndInfos() throws Exception {
        assertThat(get("label/id/values", "limit=2", "partial_response=true").body())
                .isEqualTo(
                        json(
                                "{'status':'success','data':['0','1'],'warnings':['Ingester 2 is away','results truncated due to limit']}"));
        JsonNode reply = new ObjectMapper()
                .readTree(get(
                                "query",
                                "query=rate(wide[5m]) or histogram_quantile(1, label_replace(wide, 'le', 'x$1', 'id', '(.*)'))",
                                "time=300",
                                "limit=3")
                        .body());
        assertThat(reply.at("/data/result")).hasSize(3);
        assertThat(reply.get("warnings").valueStream().map(JsonNode::asText))
                .hasSize(11)
                .startsWith("results truncated due to limit")
                .endsWith("91 more warning annotations omitted");
        assertThat(reply.at("/infos/0").asText())
                .startsWith("PromQL info: metric might not be a counter")
                .endsWith("(1:6)");
    }

    @Test
    void testErrors() throws Exception {
        assertError(
                get("query", "query=sum("),
                400,
                "bad_data",
                "invalid parameter \"query\": 1:5: parse error: unexpected end of input");
        assertError(
                get("query", "query=1", "time=noon"),
                400,
                "bad_data",
                "invalid parameter \"time\": cannot parse \"noon\" to a valid timestamp");
        assertError(
                get("query_range", "query=1", "start=2", "end=1", "step=1"),
                400,
                "bad_data",
                "invalid parameter \"end\": end timestamp must not");
        assertError(
                get("query_range", "query=1", "start=0", "end=1", "step=0.0001"),
                400,
                "bad_data",
                "invalid parameter \"step\": zero or negative");
        assertError(
                get("query_range", "query=1", "start=-1e300", "end=Inf", "step=1y"),
                400,
                "bad_data",
                "exceeded maximum resolution of 11,000");
        assertError(
                get("query_range", "query=up[1m]", "start=0", "end=1", "step=1"),
                400,
                "bad_data",
                "invalid parameter \"query\": invalid expression type");
        assertError(get("series"), 400, "bad_data", "no match[] parameter provided");
        assertError(
                get("labels", "match[]={a=''}"),
                400,
                "bad_data",
                "invalid parameter \"match[]\": match[] must contain");
        assertError(get("labels", "limit=-1"), 400, "bad_data", "invalid parameter \"limit\"");
        assertError(get("query", "query=up + on () up", "time=0"), 422, "execution", "found duplicate series");
        assertError(
                get("query", "query=vector(1)[1y:1s]"),
                422,
                "execution",
                "query processing would load too many samples");
        assertError(get("query", "query=" + ENDLESS, "timeout=20ms"), 503, "timeout", "query timed out");
        assertError(get("query", "query=away"), 503, "unavailable", "The store is away");
        assertError(
                CLIENT.send(HttpRequest.newBuilder(uri(API + "labels")).build(), HttpResponse.BodyHandlers.ofString()),
                401,
                "bad_data",
                "Authentication failed");
    }

    @Test
    void testLargeReplyIsStreamedWholeAndItsMemoryReturned() throws Exception {
        HttpResponse<String> reply = get("query_range", "query=wide", "start=0", "end=59940", "step=60");
        assertThat(reply.headers().firstValue("transfer-encoding")).contains("chunked");
        JsonNode result = new ObjectMapper().readTree(reply.body()).at("/data/result");
        assertThat(result.valueStream()
                        .map(series -> series.at("/metric/id").asText())
                        .toList())
                .hasSize(100)
                .isSorted();
        assertThat(result)
                .allSatisfy(series ->
                        assertThat(series.at("/values/999").toString()).isEqualTo("[59940,\"249.75\"]"));
        awaitGauge("memory_bytes 0.0");
    }

    @Test
    void testOthersWaitUntilTheCallerOfAQueryHangsUp() throws Exception {
        try (Socket _ = startEndlessQuery()) {
            awaitGauge("running_queries 1.0");
            try (Socket _ = startEndlessQuery()) {
                awaitGauge("waiting_queries 1.0");
            }
            awaitGauge("waiting_queries 0.0");
            assertError(get("query", "query=1", "timeout=10ms"), 503, "timeout", "query timed out in query queue");
        }
        assertThat(get("query", "query=1", "timeout=10s").statusCode()).isEqualTo(200);
        awaitGauge("memory_bytes 0.0");
    }

    private static Socket startEndlessQuery() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.getOutputStream()
                .write("GET %squery?%s HTTP/1.1\r\nHost: x\r\nAuthorization: %s\r\n\r\n"
                        .formatted(API, form("query=" + ENDLESS), SIGNED)
                        .getBytes(UTF_8));
        return socket;
    }

    private static void awaitGauge(String line) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(uri("/metrics")).build();
        Eventually.succeeds(() -> assertThat(CLIENT.send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("o2_promql_" + line));
    }

    /** Asks both with GET and with a form. */
    private static void assertData(String path, String data, String... parameters) throws Exception {
        HttpRequest post = HttpRequest.newBuilder(uri(API + path))
                .header("Authorization", SIGNED)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form(parameters)))
                .build();
        assertThat(CLIENT.send(post, HttpResponse.BodyHandlers.ofString()).body())
                .isEqualTo(success(data));
        assertThat(get(path, parameters).body()).isEqualTo(success(data));
    }

    private static void assertError(HttpResponse<String> reply, int status, String type, String start)
            throws IOException {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.body()).startsWith(json("{'status':'error','errorType':'" + type + "','error':"));
        assertThat(new ObjectMapper().readTree(reply.body()).get("error").asText())
                .startsWith(start);
    }

    private static HttpResponse<String> get(String path, String... parameters) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(uri(API + path + "?" + form(parameters)))
                .header("Authorization", SIGNED)
                .build();
        return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static String form(String... parameters) {
        return Stream.of(parameters)
                .map(parameter -> URLEncoder.encode(parameter, UTF_8).replaceFirst("%3D", "="))
                .collect(Collectors.joining("&"));
    }

    private static URI uri(String path) {
        return URI.create("http://127.0.0.1:" + server.port() + path);
    }

    private static String success(String data) {
        return json("{'status':'success','data':" + data + "}");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
