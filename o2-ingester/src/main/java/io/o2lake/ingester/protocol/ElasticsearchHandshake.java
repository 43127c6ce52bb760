package io.o2lake.ingester.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.ApiException;
import io.o2lake.http.Credentials;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Elasticsearch's shippers ask before they send. Whatever they look for exists, and what they put is dropped. */
final class ElasticsearchHandshake {
    static final Guard GUARD = Guard.needing(Right.INGEST)
            .alsoAccepting(Credentials.ELASTIC_API_KEY)
            .refusingWith((_, refusal) -> refuse(refusal));

    private static final Pattern VERSION = Pattern.compile("\\d{1,4}\\.\\d{1,4}\\.\\d{1,4}");
    private static final String LICENSE = """
            {"uid":"o2","type":"basic","mode":"basic","status":"active"}""";
    /** By path. {@code %1$s} stands for the name that is asked for. */
    private static final Map<String, String> ANSWERS = ImmutableMap.<String, String>builder()
            .put("_license", "{\"status\":\"active\",\"license\":" + LICENSE + "}")
            .put("_xpack", "{\"build\":{},\"features\":{},\"license\":" + LICENSE + "}")
            .put("_cluster/health", """
                    {"cluster_name":"o2","status":"green","timed_out":false}""")
            .put("_cat/health", """
                    [{"cluster":"o2","status":"green"}]""")
            .put("_ilm/policy/{name}", """
                    {%1$s:{"version":1,"policy":{"phases":{}}}}""")
            .put("_index_template/{name}", """
                    {"index_templates":[{"name":%1$s,"index_template":{"index_patterns":[%1$s],"composed_of":[]}}]}""")
            .put("_template/{name}", """
                    {%1$s:{"order":0,"index_patterns":[%1$s],"settings":{},"mappings":{},"aliases":{}}}""")
            .put("_data_stream/{name}", """
                    {"data_streams":[{"name":%1$s,"timestamp_field":{"name":"@timestamp"},"status":"GREEN"}]}""")
            .put("_ingest/pipeline/{name}", """
                    {%1$s:{"processors":[]}}""")
            .buildOrThrow();

    private ElasticsearchHandshake() {}

    static void register(Routes routes) {
        addQuestion(routes, "/api/{org}", ElasticsearchHandshake::describeServer);
        addQuestion(routes, "/api/{org}/", ElasticsearchHandshake::describeServer);
        ANSWERS.forEach((path, answer) -> {
            addQuestion(routes, "/api/{org}/" + path, context -> answer.formatted(TextNode.valueOf(name(context))));
            if (path.endsWith("{name}")) {
                routes.add(HttpMethod.PUT, "/api/{org}/" + path, GUARD, ElasticsearchHandshake::acknowledge);
                routes.add(HttpMethod.POST, "/api/{org}/" + path, GUARD, ElasticsearchHandshake::acknowledge);
            }
        });
    }

    private static void addQuestion(Routes routes, String path, Function<ServiceRequestContext, String> answer) {
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD)) {
            routes.add(
                    method,
                    path,
                    GUARD,
                    context -> CompletableFuture.completedFuture(json(HttpStatus.OK, answer.apply(context))));
        }
    }

    private static String name(ServiceRequestContext context) {
        return requireNonNullElse(context.pathParam("name"), "");
    }

    /** Elastic's own shippers refuse a server that is older than they are, so they are told their own version. */
    private static String describeServer(ServiceRequestContext context) {
        String agent =
                context.request().headers().get(HttpHeaderNames.USER_AGENT, "").toLowerCase(Locale.ROOT);
        Matcher own = VERSION.matcher(agent);
        String version = !agent.contains("elastic") ? "7.17.1" : own.find() ? own.group() : "8.1.0";
        return """
                {"name":"opensearch","cluster_name":"o2","cluster_uuid":"o2","tagline":"You Know, for Search",\
                "version":{"number":"%s","build_flavor":"default","build_type":"tar","build_hash":"unknown",\
                "build_date":"2022-01-01T00:00:00Z","build_snapshot":false,"lucene_version":"8.11.1",\
                "minimum_wire_compatibility_version":"6.8.0","minimum_index_compatibility_version":"6.0.0"}}""".formatted(version);
    }

    /** The body is read and dropped: Filebeat's template alone is megabytes. */
    private static CompletableFuture<HttpResponse> acknowledge(ServiceRequestContext context) {
        ObjectNode reply = JsonNodeFactory.instance
                .objectNode()
                .put("acknowledged", true)
                .put("name", name(context))
                .put("message", "ok");
        return context.request().subscribe().thenApply(_ -> json(HttpStatus.OK, reply.toString()));
    }

    private static HttpResponse refuse(ApiException refusal) {
        String type = switch (refusal.status().code()) {
            case 401, 403 -> "security_exception";
            case 429, 503 -> "es_rejected_execution_exception";
            case 500 -> "exception";
            default -> "illegal_argument_exception";
        };
        ObjectNode reply = Replies.body(refusal.status())
                .put("message", refusal.getMessage())
                .put("status", refusal.status().code());
        reply.putObject("error").put("type", type).put("reason", refusal.getMessage());
        return json(refusal.status(), reply.toString());
    }

    private static HttpResponse json(HttpStatus status, String body) {
        return HttpResponse.of(headers(status), HttpData.ofUtf8(body));
    }

    /** Elastic's clients refuse a reply that does not name their product. */
    static ResponseHeaders headers(HttpStatus status) {
        return ResponseHeaders.builder(status)
                .contentType(MediaType.JSON)
                .add(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                .add("x-elastic-product", "Elasticsearch")
                .build();
    }
}
