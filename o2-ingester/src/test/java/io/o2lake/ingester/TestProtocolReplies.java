package io.o2lake.ingester;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import com.google.rpc.Status;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import com.linecorp.armeria.common.RequestHeadersBuilder;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsPartialSuccess;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is particular to each protocol's paths, credentials and replies. */
final class TestProtocolReplies extends ProtocolFixture {
    @Test
    void bulkAnswersEachActionInOrder() throws IOException {
        String body = "{'create':{'_id':'a\\'b'}}\n{}\n{'delete':{}}\n{'index':{'_index':'t'}}\n7\n";
        AggregatedHttpResponse response = call(HttpMethod.POST, "/api/default/s/_bulk", body);
        assertThat(response.headers().get("x-elastic-product")).isEqualTo("Elasticsearch");
        assertThat(response.contentUtf8().replace('"', '\''))
                .matches("\\{'took':\\d+,.*")
                .endsWith("""
                'errors':true,'items':[{'create':{'_index':'s','_id':'a\\'b','_version':1,'result':'created',\
                '_shards':{'total':1,'successful':1,'failed':0},'_seq_no':1,'_primary_term':1,'status':200}},\
                {'delete':{'_index':'s','_id':'','result':'not_found','status':404}},\
                {'index':{'_index':'t','_id':'','status':400,\
                'error':{'type':'document_parsing_exception','reason':'it is not a JSON object in UTF-8'}}}]}""");
        assertThat(call(
                                HttpMethod.POST,
                                "/api/default/_bulk?filter_path=errors,items.*.error,items.*.status",
                                "{'index':{}}\n{}\n".repeat(2))
                        .contentUtf8())
                .endsWith("\"errors\":false,\"items\":[{\"index\":{\"status\":200}},{\"index\":{\"status\":200}}]}");
        assertThat(json(call(HttpMethod.POST, "/api/default/_bulk", "{}"))
                        .at("/error/reason")
                        .asText())
                .contains("line 1 should be an action");
        assertThat(streams()).containsExactly("default", "s");
    }

    @Test
    void theHandshakeLetsShippersGoOnAndStoresNothing() throws IOException {
        for (Map.Entry<String, String> agent : Map.of(
                        "Vector/0.45.0", "7.17.1", "Elastic-filebeat/8.17.2 (linux)", "8.17.2", "elastic", "8.1.0")
                .entrySet()) {
            RequestHeadersBuilder question = RequestHeaders.builder(HttpMethod.GET, "/api/default/")
                    .add("authorization", ROOT)
                    .add("user-agent", agent.getKey());
            assertThat(json(call(question, new byte[0])).at("/version/number").asText())
                    .isEqualTo(agent.getValue());
        }
        Map<String, String> answers = Map.of(
                "/tagline=You Know, for Search", "",
                "/license/status=active", "/_license",
                "/license/mode=basic", "/_xpack",
                "/status=green", "/_cluster/health",
                "/0/status=green", "/_cat/health",
                "/a\"b/version=1", "/_ilm/policy/a%22b",
                "/index_templates/0/name=n", "/_index_template/n",
                "/n/order=0", "/_template/n",
                "/data_streams/0/name=n", "/_data_stream/n");
        for (Map.Entry<String, String> answer : answers.entrySet()) {
            String pointer = answer.getKey().substring(0, answer.getKey().indexOf('='));
            assertThat(pointer + "="
                            + json(call(HttpMethod.GET, "/api/default" + answer.getValue(), ""))
                                    .at(pointer)
                                    .asText())
                    .isEqualTo(answer.getKey());
            assertThat(call(HttpMethod.HEAD, "/api/default" + answer.getValue(), "")
                            .headers()
                            .get("x-elastic-product"))
                    .isEqualTo("Elasticsearch");
        }
        assertThat(json(call(HttpMethod.PUT, "/api/default/_ingest/pipeline/p", " ".repeat(3 << 20)))
                        .get("acknowledged")
                        .booleanValue())
                .isTrue();
        assertThat(streams()).isEmpty();
    }

    @Test
    void hecHasSplunksPathsAndCodes() throws IOException {
        for (String path : List.of(
                "/services/collector",
                "/services/collector/event/1.0",
                "/api/default/services/collector/event",
                "/services/collector/raw?host=h")) {
            assertThat(call(
                                    RequestHeaders.builder(HttpMethod.POST, path)
                                            .add("authorization", "Splunk " + ROOT_BASE64),
                                    Wire.json("{'event':'e'}"))
                            .contentUtf8())
                    .isEqualTo("{\"text\":\"Success\",\"code\":0}");
        }
        assertThat(call(HttpMethod.POST, "/api/default/_hec", "{'event':'e'}").contentUtf8())
                .isEqualTo("{\"text\":\"Success\",\"code\":200}");
        assertThat(lake.column("_hec", "log")).containsExactly("e", "e", "e", "{\"event\":\"e\"}", "e");
        assertThat(lake.column("_hec", "host")).containsExactly(null, null, null, "h", null);
        assertThat(json(call(HttpMethod.POST, "/services/collector", ""))
                        .get("code")
                        .intValue())
                .isEqualTo(5);
        assertThat(send(Wire.HEC, Wire.RECENT, Wire.TOO_OLD).contentUtf8())
                .contains("\"code\":6,\"invalid-event-number\":1,\"successful\":1,\"failed\":1");
        assertThat(call(RequestHeaders.builder(HttpMethod.GET, "/services/collector/health/1.0"), new byte[0])
                        .contentUtf8())
                .contains("\"code\":17");
    }

    @Test
    void lokisProtobufIsInSnappyWhateverTheHeaderSays() throws IOException {
        byte[] body = Wire.LOKI_PROTOBUF.body(Wire.RECENT);
        assertThat(status(call(Wire.LOKI_PROTOBUF.headers(ROOT).add("content-encoding", "snappy"), body)))
                .isEqualTo("204");
        assertThat(status(call(Wire.LOKI_PROTOBUF.headers(ROOT).add("content-encoding", "gzip"), Wire.gzip(body))))
                .isEqualTo("204");
        assertThat(told(call(Wire.LOKI_PROTOBUF.headers(ROOT), Wire.LOKI_JSON.body(Wire.RECENT))))
                .contains("not valid snappy");
        assertThat(told(call(Wire.LOKI_JSON.headers(ROOT).set("content-type", "text/plain"), body)))
                .startsWith("The Content-Type must be");
        assertThat(lake.column("s", "n")).hasSize(2);
    }

    @Test
    void otlpAnswersInKind() throws IOException {
        long[] times = {Wire.TOO_OLD, Wire.RECENT, Wire.TOO_OLD};
        AggregatedHttpResponse binary = send(Wire.OTLP_PROTOBUF, times);
        assertThat(binary.headers().get("content-type")).isEqualTo("application/x-protobuf");
        ExportLogsPartialSuccess partial =
                ExportLogsServiceResponse.parseFrom(binary.content().array()).getPartialSuccess();
        assertThat(partial.getRejectedLogRecords()).isEqualTo(2);
        assertThat(partial.getErrorMessage())
                .startsWith("1 of 3 records were stored. The first that was not is record 1: its time");
        assertThat(send(Wire.OTLP_GRPC, times).content().array())
                .isEqualTo(Wire.grpcFrame(false, binary.content().array()));
        assertThat(json(send(Wire.OTLP_JSON, times))
                        .at("/partialSuccess/rejectedLogRecords")
                        .textValue())
                .isEqualTo("2");

        assertThat(send(Wire.OTLP_PROTOBUF, Wire.RECENT).content().length()).isZero();
        assertThat(Status.parseFrom(call(Wire.OTLP_PROTOBUF.headers(ROOT), new byte[] {10, 9})
                                .content()
                                .array())
                        .getMessage())
                .contains("cut off");
        assertThat(json(call(Wire.OTLP_JSON.headers(ROOT), Wire.json("{")))
                        .get("message")
                        .textValue())
                .contains("cut off");
    }

    @Test
    void grpcChecksItsCall() {
        byte[] frame = Wire.OTLP_GRPC.body(Wire.RECENT);
        assertThat(status(call(Wire.OTLP_GRPC.headers(ROOT).removeAndThen("organization"), frame)))
                .isEqualTo("INVALID_ARGUMENT");
        assertThat(status(call(Wire.OTLP_GRPC.headers(ROOT), Bytes.concat(frame, frame))))
                .isEqualTo("INVALID_ARGUMENT");
        assertThat(status(call(Wire.OTLP_GRPC.headers(ROOT).add("grpc-encoding", "lz4"), Wire.grpcFrame(true, frame))))
                .isEqualTo("UNIMPLEMENTED");
        assertThat(status(call(Wire.OTLP_GRPC.headers(ROOT).set("content-type", "application/json"), frame)))
                .isEqualTo("415");
        assertThat(streams()).isEmpty();
    }

    @Test
    void firehoseAndPubSubHaveTheirPathsAndKeys() throws IOException {
        for (String prefix : List.of("/aws", "/api/aws", "/api")) {
            RequestHeadersBuilder firehose = RequestHeaders.builder(
                            HttpMethod.POST, prefix + "/default/s/_kinesis_firehose")
                    .add("x-amz-firehose-request-id", "r-1");
            JsonNode refused = json(call(firehose, Wire.FIREHOSE.body(Wire.RECENT)));
            assertThat(refused.get("requestId").textValue()).isEqualTo("r-1");
            assertThat(refused.get("errorMessage").textValue()).contains("Authentication");
            assertThat(call(
                                    firehose.removeAndThen("x-amz-firehose-request-id")
                                            .add("x-amz-firehose-access-key", ROOT_BASE64),
                                    Wire.FIREHOSE.body(Wire.RECENT))
                            .contentUtf8())
                    .matches("\\{\"requestId\":\"r-1\",\"timestamp\":\\d{13}}");
            String pubSub = prefix.replace("aws", "gcp") + "/default/s/_sub?API-Key=" + ROOT_BASE64;
            assertThat(json(call(RequestHeaders.builder(HttpMethod.POST, pubSub), Wire.PUB_SUB.body(Wire.RECENT)))
                            .at("/status/0/successful")
                            .intValue())
                    .isOne();
        }
        assertThat(lake.column("s", "n")).hasSize(6);
    }
}
