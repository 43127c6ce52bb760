package io.o2lake.gateway.streams;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.http.ApiException;
import io.o2lake.http.Guard;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Descriptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

public final class StreamRoutes {
    private static final String STREAM = "/api/{org}/streams/{stream}";
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    private final Streams streams;
    private final StreamListing listing;
    private final Descriptions descriptions;

    private StreamRoutes(Lake lake) {
        this.streams = lake.catalog().streams();
        this.listing = new StreamListing(lake);
        this.descriptions = new Descriptions(lake);
    }

    public static void register(Routes routes, Lake lake) {
        StreamRoutes handlers = new StreamRoutes(lake);
        add(routes, HttpMethod.GET, "/api/{org}/streams", Right.READ, (context, _) -> handlers.list(context));
        add(
                routes,
                HttpMethod.GET,
                STREAM + "/schema",
                Right.READ,
                (context, _) -> Replies.json(HttpStatus.OK, handlers.listing.describe(handlers.find(context))));
        // Posts to .../streams/_json and its like are ingest into a stream that is named "streams".
        add(
                routes,
                HttpMethod.POST,
                "regex:^/api/(?<org>[^/]+)/streams/(?<stream>(?!_json$|_multi$)[^/]+)$",
                Right.EDIT,
                handlers::create);
        add(routes, HttpMethod.PUT, STREAM + "/settings", Right.EDIT, handlers::changeSettings);
        add(routes, HttpMethod.DELETE, STREAM, Right.EDIT, (context, _) -> handlers.delete(context));
    }

    private static void add(
            Routes routes, HttpMethod method, String path, Right right, Routes.BlockingHandler handler) {
        routes.addBlocking(method, path, Guard.needing(right), (context, body) -> {
            try {
                return handler.handle(context, body);
            } catch (IllegalArgumentException e) {
                throw new ApiException(HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
            }
        });
    }

    private static JsonNode parse(byte[] body) {
        try {
            return JSON.readTree(new String(body, UTF_8));
        } catch (JsonProcessingException e) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "The body is not valid JSON: " + e.getOriginalMessage());
        }
    }

    private static boolean asksForLogs(ServiceRequestContext context) {
        return context.queryParams().get("type", StreamName.TYPE).equalsIgnoreCase(StreamName.TYPE);
    }

    private HttpResponse list(ServiceRequestContext context) {
        String org = requireNonNull(context.pathParam("org")).toLowerCase(Locale.ROOT);
        return Replies.json(
                HttpStatus.OK,
                listing.list(asksForLogs(context) ? streams.list(org) : List.of(), context.queryParams()));
    }

    private StreamSchema find(ServiceRequestContext context) {
        StreamName name = Routes.streamName(context);
        return streams.find(name)
                .filter(_ -> asksForLogs(context))
                .orElseThrow(() -> new ApiException(HttpStatus.NOT_FOUND, "There is no stream " + name));
    }

    private HttpResponse create(ServiceRequestContext context, byte[] body) {
        checkArgument(asksForLogs(context), "Only log streams can be created");
        JsonNode request = parse(body);
        checkArgument(
                request.isMissingNode()
                        || (request.isObject()
                                && request.propertyStream()
                                        .map(Map.Entry::getKey)
                                        .allMatch(Set.of("fields", "settings")::contains)),
                "The body must be a JSON object with only fields and settings");
        Map<String, ColumnType> fields =
                Maps.filterKeys(SettingsJson.readFields(request), name -> !name.equals(OwnColumns.TIMESTAMP));
        fields.keySet().forEach(ColumnQuota::checkName);
        checkArgument(
                fields.size() <= ColumnQuota.MAX_COLUMNS, "A stream has at most %s columns", ColumnQuota.MAX_COLUMNS);
        StreamSchema wanted = Streams.newStream(Routes.streamName(context)).widened(fields);
        if (request.hasNonNull("settings")) {
            wanted = wanted.with(SettingsJson.apply(request.get("settings"), wanted.settings()));
        }
        if (streams.findOrCreate(wanted).id() != wanted.id()) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "The stream %s exists already".formatted(wanted.name()));
        }
        return describeAndReply(wanted, "The stream is created");
    }

    private HttpResponse changeSettings(ServiceRequestContext context, byte[] body) {
        JsonNode changes = parse(body);
        return describeAndReply(
                streams.update(
                        find(context).id(), stream -> stream.with(SettingsJson.apply(changes, stream.settings()))),
                "The settings are changed");
    }

    private HttpResponse delete(ServiceRequestContext context) {
        StreamSchema stream = find(context);
        streams.delete(stream.id());
        return describeAndReply(stream, "The stream is deleted");
    }

    /** The change has happened whether or not the store can be told now, and the compactor tells it later. */
    private HttpResponse describeAndReply(StreamSchema stream, String message) {
        try {
            descriptions.describe(streams.find(stream.id()).orElseThrow());
            return Replies.ok(message);
        } catch (IOException | CatalogException e) {
            return Replies.ok("%s, and the store will record that once it can be written to (%s)"
                    .formatted(message, e.getMessage()));
        }
    }
}
