package io.o2lake.gateway.streams;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Right;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.format.record.ColumnQuota;
import io.o2lake.gateway.Calls;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.lake.Lake;
import io.o2lake.lake.recovery.Descriptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

public final class StreamRoutes {
    private static final String STREAM = "/api/{org}/streams/{stream}";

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
        Calls.add(routes, HttpMethod.GET, "/api/{org}/streams", Right.READ, (context, _) -> handlers.list(context));
        Calls.add(
                routes,
                HttpMethod.GET,
                STREAM + "/schema",
                Right.READ,
                (context, _) -> Replies.json(HttpStatus.OK, handlers.listing.describe(handlers.find(context))));
        // Posts to .../streams/_json and its like are ingest into a stream that is named "streams".
        Calls.add(
                routes,
                HttpMethod.POST,
                "regex:^/api/(?<org>[^/]+)/streams/(?<stream>(?!_(?:json|multi|bulk|sub|kinesis_firehose)$)[^/]+)$",
                Right.EDIT,
                handlers::create);
        Calls.add(routes, HttpMethod.PUT, STREAM + "/settings", Right.EDIT, handlers::changeSettings);
        Calls.add(routes, HttpMethod.DELETE, STREAM, Right.EDIT, (context, _) -> handlers.delete(context));
    }

    private static StreamName name(ServiceRequestContext context) {
        StreamType type = StreamType.parse(context.queryParams().get("type", StreamType.LOGS.toString()));
        return Caller.of(context).stream(type, requireNonNull(context.pathParam("stream")));
    }

    private HttpResponse list(ServiceRequestContext context) {
        Caller caller = Caller.of(context);
        List<StreamSchema> visible = Stream.of(StreamType.values())
                .filter(type ->
                        context.queryParams().get("type", type.toString()).equalsIgnoreCase(type.toString()))
                .flatMap(type -> streams.list(type.schemaOf(caller.organization())).stream())
                .filter(stream -> caller.principal().may(Right.READ, stream.name()))
                .toList();
        return Replies.json(HttpStatus.OK, listing.list(visible, context.queryParams()));
    }

    private StreamSchema find(ServiceRequestContext context) {
        StreamName name = name(context);
        return streams.find(name)
                .orElseThrow(() -> new ApiException(HttpStatus.NOT_FOUND, "There is no stream " + name));
    }

    private HttpResponse create(ServiceRequestContext context, byte[] body) {
        checkArgument(name(context).type() != StreamType.METRICS, "A metric comes to be with its first sample");
        JsonNode request = Calls.parse(body);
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
        StreamSchema wanted = Streams.newStream(name(context)).widened(fields);
        if (request.hasNonNull("settings")) {
            wanted = wanted.with(SettingsJson.apply(request.get("settings"), wanted.settings()));
        }
        if (streams.findOrCreate(wanted).id() != wanted.id()) {
            throw new ApiException(HttpStatus.BAD_REQUEST, "The stream %s exists already".formatted(wanted.name()));
        }
        return describeAndReply(wanted, "The stream is created");
    }

    private HttpResponse changeSettings(ServiceRequestContext context, byte[] body) {
        JsonNode changes = Calls.parse(body);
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

    private HttpResponse describeAndReply(StreamSchema stream, String message) {
        return Replies.ok(descriptions
                .tryDescribe(stream.id())
                .map(failure ->
                        "%s, and the store will record that once it can be written to (%s)".formatted(message, failure))
                .orElse(message));
    }
}
