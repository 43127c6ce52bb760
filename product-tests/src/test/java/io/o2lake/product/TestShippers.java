package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.elasticsearch.core.BulkResponse;
import co.elastic.clients.elasticsearch.core.bulk.BulkResponseItem;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.exporter.otlp.logs.OtlpGrpcLogRecordExporter;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.BatchLogRecordProcessor;
import io.opentelemetry.sdk.logs.export.LogRecordExporter;
import io.opentelemetry.sdk.resources.Resource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients, unchanged, deliver to the packaged server. */
@ExtendWith(SharedServer.class)
final class TestShippers {
    // Recent, so that no retention refuses it.
    @SuppressWarnings("TimeInStaticInitializer")
    private static final Instant TIME =
            Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.SECONDS).plusNanos(123_456_000);

    private static final List<String> MESSAGES = IntStream.range(0, 300)
            .mapToObj("%03d said \"größe\" in C:\\logs, 连接 }{"::formatted)
            .toList();

    private final ServerProcess server;

    TestShippers(ServerProcess server) {
        this.server = server;
    }

    @ParameterizedTest
    @CsvSource({"grpc,none", "grpc,gzip", "http,none", "http,gzip"})
    void testTheOpenTelemetrySdk(String transport, String compression) throws Exception {
        String stream = "otel_" + transport + "_" + compression;
        Map<String, String> headers = Map.of(
                "authorization",
                "Basic " + DocumentedShipper.base64(server),
                "organization",
                "default",
                "stream-name",
                stream);
        LogRecordExporter exporter = transport.equals("grpc")
                ? OtlpGrpcLogRecordExporter.builder()
                        .setEndpoint("http://127.0.0.1:" + server.ports().grpc())
                        .setHeaders(() -> headers)
                        .setCompression(compression)
                        .build()
                : OtlpHttpLogRecordExporter.builder()
                        .setEndpoint(server.url() + "/api/default/v1/logs")
                        .setHeaders(() -> headers)
                        .setCompression(compression)
                        .build();
        try (SdkLoggerProvider provider = SdkLoggerProvider.builder()
                .setResource(Resource.builder().put("service.name", "till").build())
                .addLogRecordProcessor(BatchLogRecordProcessor.builder(exporter)
                        .setMaxExportBatchSize(128)
                        .build())
                .build()) {
            MESSAGES.forEach(message -> provider.get("till.main")
                    .logRecordBuilder()
                    .setTimestamp(TIME)
                    .setSeverityText("WARN")
                    .setAttribute("cart.items", 3L)
                    .setBody(message)
                    .emit());
            assertThat(provider.forceFlush().join(1, TimeUnit.MINUTES).isSuccess())
                    .isTrue();
        }
        assertDelivered(
                stream,
                "body",
                atTime(
                        "service_name = 'till' AND instrumentation_library_name = 'till.main' AND severity = 'WARN' AND cart_items = 3"));
    }

    @Test
    void testTheElasticsearchClient() throws Exception {
        String password = server.password();
        try (ElasticsearchClient client = ElasticsearchClient.of(config -> config.host(server.url() + "/api/default")
                .usernameAndPassword(server.user(), password)
                .useCompression(true))) {
            assertThat(client.ping().value()).isTrue();
            assertThat(client.info().version().number()).startsWith("9.");
            BulkRequest.Builder request = new BulkRequest.Builder().index("es-client");
            request.operations(operation ->
                    operation.index(index -> index.document(Map.of("@timestamp", "2001-01-01T00:00:00Z"))));
            MESSAGES.forEach(message -> request.operations(operation -> operation.create(create -> create.id(
                            message.substring(0, 3))
                    .document(Map.of(
                            "@timestamp", TIME.toString(), "message", message, "log", Map.of("level", "warn"))))));
            BulkResponse response = client.bulk(request.build());
            assertThat(response.errors()).isTrue();
            assertThat(response.items().getFirst().error().reason()).contains("retention");
            assertThat(response.items().subList(1, response.items().size()))
                    .allMatch(item -> item.error() == null)
                    .map(BulkResponseItem::id)
                    .isEqualTo(MESSAGES.stream()
                            .map(message -> message.substring(0, 3))
                            .toList());
        }
        assertDelivered("es_client", "message", atTime("log_level = 'warn' AND starts_with(message, _id)"));
        awaitRows(
                "_refusals",
                "stream = 'es-client' AND sender = '127.0.0.1' AND reason LIKE '%retention%'",
                1,
                () -> {});
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testLoki4j(boolean protobuf) throws Exception {
        String stream = "loki4j_" + protobuf;
        String appender = DocumentedShipper.configuration("loki4j", server)
                .replace("=loki4j", "=" + stream)
                .replace(">false<", ">" + protobuf + "<");
        LoggerContext logback = new LoggerContext();
        logback.setMDCAdapter(new LogbackMDCAdapter());
        JoranConfigurator configurator = new JoranConfigurator();
        configurator.setContext(logback);
        configurator.doConfigure(new ByteArrayInputStream(
                ("<configuration>" + appender + "<root><appender-ref ref='o2'/></root></configuration>")
                        .getBytes(UTF_8)));
        MESSAGES.forEach(logback.getLogger("till")::warn);
        logback.stop();
        assertDelivered(stream, "message", "level = 'WARN'");
    }

    @Test
    void testRsyslog(@TempDir Path folder) throws Exception {
        Path root = DocumentedShipper.root("rsyslogd", "omelasticsearch.so");
        Path configuration = Files.writeString(
                folder.resolve("rsyslog.conf"),
                """
                global(workDirectory="%s")
                module(load="imfile")
                input(type="imfile" file="%s" tag="till" needParse="on")
                """.formatted(folder, syslogFile(folder)) + DocumentedShipper.configuration("rsyslog", server));
        try (DocumentedShipper rsyslog = new DocumentedShipper(
                root,
                folder,
                "rsyslogd",
                "-n",
                "-iNONE",
                "-f" + configuration,
                "-M" + DocumentedShipper.folderOf(root, "omelasticsearch.so"))) {
            awaitRows("rsyslog", "program = 'till'", MESSAGES.size(), rsyslog::assertRunning);
        }
        assertDelivered("rsyslog", "message", atTime("host = 'db1' AND severity = 'warning'"));
    }

    @Test
    void testSyslogNg(@TempDir Path folder) throws Exception {
        Path root = DocumentedShipper.root("syslog-ng", "libhttp.so");
        Path configuration = Files.writeString(
                folder.resolve("syslog-ng.conf"),
                "@version: current\n" + DocumentedShipper.configuration("syslog-ng", server)
                        + """
                log { source { file("%s" flags(syslog-protocol) keep-hostname(yes)); }; destination(o2); flags(flow-control); };
                """.formatted(syslogFile(folder)));
        try (DocumentedShipper syslogNg = new DocumentedShipper(
                root,
                folder,
                "syslog-ng",
                "--foreground",
                "--stderr",
                "--no-caps",
                "--cfgfile=" + configuration,
                "--module-path=" + DocumentedShipper.folderOf(root, "libhttp.so"),
                "--persist-file=" + folder.resolve("state"),
                "--pidfile=" + folder.resolve("pid"),
                "--control=" + folder.resolve("control"))) {
            awaitRows("syslog_ng", "source = 'till'", MESSAGES.size(), syslogNg::assertRunning);
        }
        assertDelivered("syslog_ng", "log", atTime("host = 'db1'"));
    }

    @Test
    void testTheOtlpExamplesAreStoredWhole() throws Exception {
        Map<String, Object> shared = Map.of(
                "_timestamp", "2018-12-13T14:51:00.300000Z",
                "observed_time_unix_nano", 1544712660300000000L,
                "service_name", "my.service",
                "instrumentation_library_name", "my.library",
                "instrumentation_library_version", "1.0.0",
                "my_scope_attribute", "some scope attribute",
                "dropped_attributes_count", 0L);
        assertThat(storeExample("logs"))
                .isEqualTo(union(
                        shared,
                        Map.ofEntries(
                                Map.entry("severity", "Information"),
                                Map.entry("severity_number", 10L),
                                Map.entry("trace_id", "5b8efff798038103d269b633813fc60c"),
                                Map.entry("span_id", "eee19b7ec3c1b174"),
                                Map.entry("body", "Example log record"),
                                Map.entry("string_attribute", "some string"),
                                Map.entry("boolean_attribute", true),
                                Map.entry("int_attribute", 10L),
                                Map.entry("double_attribute", 637.704),
                                Map.entry("array_attribute", "[\"many\",\"values\"]"),
                                Map.entry("map_attribute_some_map_key", "some value"))));
        assertThat(storeExample("events"))
                .isEqualTo(union(
                        shared,
                        Map.of(
                                "event_name", "browser.page_view",
                                "severity", "test severity text",
                                "severity_number", 9L,
                                "event_attribute", "some event attribute",
                                "body_type", 0L,
                                "body_url", "https://www.guidgenerator.com/online-guid-generator.aspx",
                                "body_referrer", "https://wwww.google.com",
                                "body_title", "Free Online GUID Generator")));
    }

    private Map<String, Object> storeExample(String name) throws Exception {
        Path example = SharedData.require("conformance/otlp/" + name + ".json");
        String stream = "otlp_example_" + name;
        // The examples are from 2018, and would in time be past the default retention.
        ServerProcess.succeed(
                server.call("POST", "/api/default/streams/" + stream, "{\"settings\":{\"data_retention\":36500}}"));
        HttpResponse<String> response = server.send(server.request("/api/default/v1/logs")
                .header("Content-Type", "application/json")
                .header("stream-name", stream)
                .POST(HttpRequest.BodyPublishers.ofFile(example)));
        assertThat(response.body()).isEqualTo("{}");
        List<Object> columns = server.column("SHOW COLUMNS FROM " + stream);
        List<List<Object>> rows = server.query("SELECT *, to_iso8601(_timestamp) FROM " + stream);
        assertThat(rows).hasSize(1);
        Map<String, Object> row = new HashMap<>();
        IntStream.range(0, columns.size())
                .forEach(column ->
                        row.put((String) columns.get(column), rows.getFirst().get(column)));
        row.put("_timestamp", rows.getFirst().getLast());
        row.values().removeIf(Objects::isNull);
        return row;
    }

    private static Map<String, Object> union(Map<String, Object> one, Map<String, Object> other) {
        Map<String, Object> both = new HashMap<>(one);
        both.putAll(other);
        return both;
    }

    private static Path syslogFile(Path folder) throws IOException {
        return Files.write(
                folder.resolve("input.log"),
                MESSAGES.stream()
                        .map(message -> "<12>1 " + TIME + " db1 till - - - " + message)
                        .toList());
    }

    private static String atTime(String condition) {
        return condition + " AND to_iso8601(_timestamp) = '" + TIME + "'";
    }

    private interface Check {
        void run() throws IOException;
    }

    private void awaitRows(String stream, String condition, long count, Check meanwhile) throws Exception {
        Await.until(stream + " has its rows", () -> {
            meanwhile.run();
            return server.column("SHOW TABLES").contains(stream)
                    && server.column("SHOW COLUMNS FROM " + stream).size() > 2
                    && (Long) server.column("SELECT count(*) FROM %s WHERE %s".formatted(stream, condition))
                                    .getFirst()
                            >= count;
        });
    }

    private void assertDelivered(String stream, String column, String condition) throws Exception {
        assertThat(server.column("SELECT %s FROM %s WHERE %s ORDER BY 1".formatted(column, stream, condition)))
                .isEqualTo(MESSAGES);
    }
}
