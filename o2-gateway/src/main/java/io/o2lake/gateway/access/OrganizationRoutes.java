package io.o2lake.gateway.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.log.Logger;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Organizations;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Organization;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.Calls;
import io.o2lake.http.Caller;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.util.List;
import java.util.Optional;

/** Organizations and their quotas. */
public final class OrganizationRoutes {
    private static final Logger log = Logger.get(OrganizationRoutes.class);

    private static final String QUOTA = "ingest_bytes_per_second";

    private final Organizations organizations;
    private final Directory directory;

    private OrganizationRoutes(Organizations organizations, Directory directory) {
        this.organizations = organizations;
        this.directory = directory;
    }

    public static void register(Routes routes, Catalog catalog, Directory directory) {
        OrganizationRoutes handlers = new OrganizationRoutes(catalog.organizations(), directory);
        Calls.add(routes, HttpMethod.GET, "/api/organizations", Right.SIGN_IN, (context, _) -> handlers.list(context));
        Calls.add(routes, HttpMethod.POST, "/api/organizations", Right.OPERATE, (_, body) -> handlers.create(body));
        Calls.add(routes, HttpMethod.PUT, "/api/{org}/quota", Right.OPERATE, handlers::setQuota);
    }

    private HttpResponse list(ServiceRequestContext context) {
        Principal principal = Caller.of(context).principal();
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        ArrayNode data = reply.putArray("data");
        organizations.list().stream()
                .filter(org -> principal.may(Right.MEMBER, org.name()) || principal.may(Right.INGEST, org.name()))
                .forEach(org -> describe(org, data.addObject()));
        return Replies.json(HttpStatus.OK, reply);
    }

    private static ObjectNode describe(Organization org, ObjectNode json) {
        return json.put("identifier", org.name()).put("name", org.label()).put(QUOTA, org.ingestBytesPerSecond());
    }

    private HttpResponse create(byte[] body) {
        Fields request = Fields.read(body, List.of("name", "identifier"), List.of());
        Optional<String> identifier = request.text("identifier").filter(text -> !text.isEmpty());
        String label = request.text("name")
                .or(() -> identifier)
                .orElseGet(() -> request.required("name"))
                .strip();
        checkArgument(
                identifier.isPresent()
                        || label.chars().anyMatch(letter -> letter < 128 && Character.isLetterOrDigit(letter)),
                "A name without a Latin letter or a digit needs an identifier");
        Organization created =
                organizations.create(identifier.orElseGet(() -> label.replaceAll("[^A-Za-z0-9_]+", "_")), label);
        log.info("The organization %s is created", created.name());
        return Replies.json(HttpStatus.OK, describe(created, Replies.body(HttpStatus.OK)));
    }

    private HttpResponse setQuota(ServiceRequestContext context, byte[] body) {
        String name = requireNonNull(context.pathParam("org"));
        Organization changed = organizations.setQuota(
                name, Fields.read(body, List.of(QUOTA), List.of()).number(QUOTA));
        log.info("The quota of %s is now %s bytes a second", changed.name(), changed.ingestBytesPerSecond());
        directory.tryRefresh();
        return Replies.json(HttpStatus.OK, describe(changed, Replies.body(HttpStatus.OK)));
    }
}
