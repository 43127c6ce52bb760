package io.o2lake.format.record;

import static io.o2lake.format.record.Bodies.base64;
import static io.o2lake.format.record.Bodies.firehose;
import static io.o2lake.format.record.Bodies.gzip;
import static io.o2lake.format.record.Bodies.value;
import static io.o2lake.format.record.Ingested.json;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.SummaryDataPoint;
import io.opentelemetry.proto.resource.v1.Resource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestCloudRecords {
    private static final String BATCH = """
            {'messageType':'%s','owner':'123','logGroup':'/aws/lambda/f','logStream':'l','subscriptionFilters':['all'],'logEvents':[%s]}""";
    private static final Map<String, Object> METRIC = Map.ofEntries(
            entry("_timestamp", 1749000000000000L),
            entry("timestamp", 1749000000000L),
            entry("metric_stream_name", "all"),
            entry("account_id", "123"),
            entry("region", "eu-west-1"),
            entry("namespace", "AWS/EC2"),
            entry("metric_name", "DiskWriteOps"),
            entry("metric_dimensions", "A=[\"x\"], B=[\"y\"]"),
            entry("unit", "Count"),
            entry("count", 3.0),
            entry("sum", 9.0),
            entry("min", 0.0),
            entry("max", 5.0),
            entry("p99_9", 4.5));

    @Test
    void eachPayloadIsReadByItself() {
        String body = firehose(
                        json("{'n':1}\n{'n':2}"),
                        gzip(json("{'n':3}")),
                        json("{'n':"),
                        json("text"),
                        Arrays.copyOf(gzip(json("{}")), 12),
                        json("[{'n':4,'owner':'o'}]"))
                .replace("]}", ",{'data':'%'},{},{'data':'eyJuIjo1fQ\\u003d\\u003d'}]}");
        Delivered delivered = Delivered.by(Delivered.FIREHOSE, body);
        assertThat(delivered.column("n")).containsExactly(1L, 2L, 3L, 4L, 5L);
        assertThat(String.join("\n", delivered.reasons()))
                .containsSubsequence("cut off", "not a JSON object", "not valid gzip", "not valid base64", "no 'data'");
        assertThat(delivered.batches()).hasSize(1);
    }

    @Test
    void cloudWatchLogsGiveARowForEachEvent() {
        String events = Stream.of(
                        "plain", "{\\'Level\\':\\'info\\'}\\n", "{\\'a\\':1},\\'owner\\':\\'me\\'", "{not json}")
                .map("{'id':'e','timestamp':1749000000123,'message':'%s'}"::formatted)
                .collect(joining(","));
        Delivered delivered = Delivered.by(
                Delivered.FIREHOSE,
                firehose(
                        gzip(json(BATCH.formatted("CONTROL_MESSAGE", "{'id':'','timestamp':1,'message':'checking'}"))),
                        gzip(json(BATCH.formatted("DATA_MESSAGE", events + ",{'timestamp':1000000000000}"))),
                        json("{'owner':'not a batch','logEvents':[1]}")));
        assertThat(delivered.rows().getFirst())
                .isEqualTo(Map.of(
                        "_timestamp", 1749000000123000L,
                        "timestamp", 1749000000123L,
                        "id", "e",
                        "message", "plain",
                        "requestid", "r-1",
                        "messagetype", "DATA_MESSAGE",
                        "owner", "123",
                        "loggroup", "/aws/lambda/f",
                        "logstream", "l",
                        "subscriptionfilters", "[\"all\"]"));
        assertThat(delivered.column("message"))
                .containsExactly("plain", null, "{\"a\":1},\"owner\":\"me\"", "{not json}", null);
        assertThat(delivered.column("message_level")).containsExactly(null, "info", null, null, null);
        assertThat(delivered.rows().getLast()).isEqualTo(Map.of("owner", "not a batch", "logevents", "[1]"));
        assertThat(delivered.reasons()).singleElement().asString().contains("retention");
    }

    @Test
    void aMetricStreamGivesTheSameRowInEachFormat() throws IOException {
        byte[] inJson = json("""
                {'metric_stream_name':'all','account_id':'123','region':'eu-west-1','namespace':'AWS/EC2','metric_name':'DiskWriteOps',\
                'dimensions':{'A':'x','B':'y'},'timestamp':1749000000000,'value':{'count':3.0,'sum':9.0,'max':5.0,'min':0.0,'p99.9':4.5},'unit':'Count'}
                """);
        assertThat(Delivered.by(Delivered.FIREHOSE, firehose(inJson, metricsInOtlp(true), metricsInOtlp(false)))
                        .rows())
                .isEqualTo(Collections.nCopies(5, METRIC));
    }

    /** Two messages, in version 1.0 or 0.7. */
    static byte[] metricsInOtlp(boolean versionOne) throws IOException {
        SummaryDataPoint.Builder point = SummaryDataPoint.newBuilder()
                .setTimeUnixNano(1749000000000000000L)
                .setCount(3)
                .setSum(9);
        Map.of(0.0, 0.0, 0.999, 4.5, 1.0, 5.0)
                .forEach((quantile, value) ->
                        point.addQuantileValuesBuilder().setQuantile(quantile).setValue(value));
        if (versionOne) {
            point.addAllAttributes(Bodies.attributes(Map.of(
                    "Namespace",
                    "AWS/EC2",
                    "MetricName",
                    "DiskWriteOps",
                    "Dimensions",
                    ImmutableMap.of("A", "x", "B", "y"))));
        } else {
            point.mergeFrom(Bodies.fields(
                    1,
                    Bodies.pair("Namespace", "AWS/EC2"),
                    Bodies.pair("MetricName", "DiskWriteOps"),
                    Bodies.pair("A", "x"),
                    Bodies.pair("B", "y")));
        }
        ExportMetricsServiceRequest.Builder request = ExportMetricsServiceRequest.newBuilder();
        request.addResourceMetricsBuilder()
                .setResource(Resource.newBuilder()
                        .addAllAttributes(Bodies.attributes(ImmutableMap.of(
                                "cloud.provider", "aws",
                                "cloud.account.id", "123",
                                "cloud.region", "eu-west-1",
                                "aws.exporter.arn", "arn:aws:cloudwatch:eu-west-1:123:metric-stream/all"))))
                .addScopeMetricsBuilder()
                .addMetricsBuilder()
                .setUnit("Count")
                .getSummaryBuilder()
                .addDataPoints(point);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        request.build().writeDelimitedTo(bytes);
        request.build().writeDelimitedTo(bytes);
        return bytes.toByteArray();
    }

    @Test
    void pubSubStoresItsData() {
        String envelope =
                "{'subscription':'projects/p/subscriptions/s','message':{'attributes':{'data':'k'},'data':'%s','messageId':'1'}}";
        byte[] entry = json("{'textPayload':'hi','timestamp':'2025-06-04T01:20:00.123456789Z'}");
        for (byte[] data : List.of(entry, gzip(entry))) {
            assertThat(Delivered.by(Delivered.PUB_SUB, envelope.replace("%s", base64(data)))
                            .onlyRow())
                    .containsEntry("textpayload", "hi")
                    .containsEntry("_timestamp", Bodies.MICROS);
        }
    }

    @Test
    void anotherEnvelopeIsRefused() {
        Delivered.assertBadBody(Delivered.PUB_SUB, "{'n':1}", "no 'message'");
        Delivered.assertBadBody(Delivered.FIREHOSE, "{'requestId':'r'}", "no 'records'");
    }
}
