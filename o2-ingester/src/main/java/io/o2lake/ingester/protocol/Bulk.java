package io.o2lake.ingester.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.ResponseHeaders;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.netty.buffer.Unpooled;
import io.o2lake.format.record.BulkRecords;
import io.o2lake.format.record.Destinations;
import io.o2lake.http.ApiException;
import io.o2lake.http.Body;
import io.o2lake.http.Caller;
import io.o2lake.http.MemoryBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Elasticsearch's {@code _bulk}. The reply has an item for each action, and is written while they are read. */
final class Bulk implements Exchange {
    private static final int RESERVATION_BYTES = 64 << 10;
    private static final byte[] END = "]}".getBytes(UTF_8);
    private static final String CREATED = """
            "_version":1,"result":"created","_shards":{"total":1,"successful":1,"failed":0},"_seq_no":1,"_primary_term":1,""";

    private final Caller caller;
    private final MemoryBudget.Account account;
    private final String defaultIndex;
    private final boolean statusesOnly;
    private final long startNanos = System.nanoTime();
    private final DynamicSliceOutput items = new DynamicSliceOutput(2048);
    private long reservedBytes;
    private BulkRecords.@Nullable Action lastGood;
    private byte[] lastGoodItem = {};

    private Bulk(ServiceRequestContext context, MemoryBudget.Account account) {
        this.caller = Caller.of(context);
        this.account = account;
        this.defaultIndex = Receiver.streamOfRequest(context, Receiver.DEFAULT_STREAM);
        // What Filebeat and Logstash ask for. Other filters are ignored, which gives more than they ask.
        this.statusesOnly = context.queryParams().get("filter_path", "").equals("errors,items.*.error,items.*.status");
    }

    static void register(Receiver receiver) {
        for (String path : List.of("/api/{org}/_bulk", "/api/{org}/{stream}/_bulk")) {
            receiver.add(HttpMethod.POST, path, "bulk", ElasticsearchHandshake.GUARD, Bulk::new);
            receiver.add(HttpMethod.PUT, path, "bulk", ElasticsearchHandshake.GUARD, Bulk::new);
        }
    }

    @Override
    public void read(Slice body, Destinations destinations) {
        items.reset();
        BulkRecords.read(body, defaultIndex, destinations, this::addItem);
    }

    @SuppressWarnings("ReferenceEquality")
    private void addItem(BulkRecords.Action action, @Nullable String refusal) {
        if (refusal == null && action != lastGood) {
            lastGood = action;
            lastGoodItem = item(
                    action,
                    action.isDeletion() ? "\"result\":\"not_found\"," : CREATED,
                    action.isDeletion() ? 404 : 200,
                    "");
        }
        byte[] item = refusal == null ? lastGoodItem : refusedItem(action, refusal);
        if (items.size() + item.length > Body.MAX_BYTES) {
            throw new ApiException(
                    HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                    "The reply to so many actions would be larger than the limit of 200 MiB");
        }
        // Twice its size, as the buffer doubles.
        while (2L * items.size() > reservedBytes + RESERVATION_BYTES) {
            account.reserve(RESERVATION_BYTES);
            reservedBytes += RESERVATION_BYTES;
        }
        if (items.size() > 0) {
            items.writeByte(',');
        }
        items.writeBytes(item);
    }

    /** With 400 or 403, as Elasticsearch has it: Logstash would retry a 422 for ever. */
    private byte[] refusedItem(BulkRecords.Action action, String reason) {
        HttpStatus status = Receiver.statusOfRefusal(caller, action.index());
        String type = status.equals(HttpStatus.FORBIDDEN) ? "security_exception" : "document_parsing_exception";
        return item(
                action, "", status.code(), ",\"error\":{\"type\":\"" + type + "\",\"reason\":" + quoted(reason) + "}");
    }

    private byte[] item(BulkRecords.Action action, String result, int status, String error) {
        String details = statusesOnly
                ? ""
                : "\"_index\":" + quoted(action.index()) + ",\"_id\":"
                        + quoted(action.id().toStringUtf8()) + "," + result;
        return ("{\"" + action.verb() + "\":{" + details + "\"status\":" + status + error + "}}").getBytes(UTF_8);
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder(text.length() + 2).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }

    @Override
    public HttpResponse reply(Outcome outcome) {
        // Fluent Bit reads only the start of a long reply, and looks there for "errors":false,"items":[ as written.
        byte[] start = ("{\"took\":" + (System.nanoTime() - startNanos) / 1_000_000 + ",\"errors\":"
                        + !outcome.isWhole() + ",\"items\":[")
                .getBytes(UTF_8);
        ResponseHeaders headers = ElasticsearchHandshake.headers(HttpStatus.OK);
        Slice rest = items.appendBytes(END).slice();
        return HttpResponse.of(
                headers,
                HttpData.wrap(Unpooled.wrappedBuffer(
                        Unpooled.wrappedBuffer(start),
                        Unpooled.wrappedBuffer(rest.byteArray(), rest.byteArrayOffset(), rest.length()))));
    }
}
