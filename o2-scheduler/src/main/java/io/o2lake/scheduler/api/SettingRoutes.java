package io.o2lake.scheduler.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.NoticeSettings.Kind;
import io.o2lake.catalog.NoticeSettings.Setting;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.Calls;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.Field;
import io.o2lake.scheduler.rule.NoticeTemplate;
import io.o2lake.scheduler.rule.Rule;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Destinations and templates. Only admins change them, and see a destination's URL and headers, which hold its secrets. */
record SettingRoutes(Catalog catalog, Kind kind) {
    static void register(Routes routes, Catalog catalog) {
        for (Kind kind : Kind.values()) {
            SettingRoutes own = new SettingRoutes(catalog, kind);
            String path = "/api/{org}/alerts/" + kind + "s";
            add(routes, HttpMethod.GET, path, own::list);
            add(routes, HttpMethod.POST, path, own::create);
            add(routes, HttpMethod.GET, path + "/{name}", (context, _) -> own.describe(context, own.named(context)));
            add(routes, HttpMethod.PUT, path + "/{name}", own::update);
            add(routes, HttpMethod.DELETE, path + "/{name}", own::delete);
        }
    }

    private static void add(
            Routes routes,
            HttpMethod method,
            String path,
            BiFunction<ServiceRequestContext, byte[], JsonNode> handler) {
        Calls.add(
                routes,
                method,
                path,
                method == HttpMethod.GET ? Right.EDIT : Right.ADMINISTER,
                (context, body) -> Replies.json(HttpStatus.OK, handler.apply(context, body)));
    }

    private JsonNode list(ServiceRequestContext context, byte[] body) {
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(catalog.noticeSettings().list(Caller.of(context).organization(), kind).stream()
                        .map(setting -> describe(context, setting))
                        .toList());
    }

    private ObjectNode describe(ServiceRequestContext context, Setting setting) {
        ObjectNode definition = Definitions.parse(setting.definition()).put("file", setting.file());
        boolean seesSecrets = Caller.of(context)
                .principal()
                .may(setting.file().isEmpty() ? Right.ADMINISTER : Right.OPERATE, setting.org());
        return definition
                .put("type", definition.path("type").asText("http"))
                .remove(seesSecrets ? List.of() : List.of("url", "headers"));
    }

    private JsonNode create(ServiceRequestContext context, byte[] body) {
        Setting setting = read(context, Calls.parsePrivate(body));
        if (catalog.noticeSettings().find(setting.org(), kind, setting.name()).isPresent()) {
            throw new ApiException(
                    HttpStatus.CONFLICT, "There is a %s named %s already".formatted(kind, setting.name()));
        }
        return save(setting);
    }

    private JsonNode update(ServiceRequestContext context, byte[] body) {
        Setting old = changeable(context);
        JsonNode sent = Calls.parsePrivate(body);
        Setting setting = read(
                context,
                sent instanceof ObjectNode object && !object.hasNonNull("name")
                        ? object.put("name", old.name())
                        : sent);
        checkArgument(setting.name().equals(old.name()), "A %s cannot be renamed", kind);
        return save(setting);
    }

    private JsonNode save(Setting setting) {
        catalog.noticeSettings().put(setting);
        return RuleRoutes.done("The %s is saved".formatted(kind)).put("name", setting.name());
    }

    private Setting read(ServiceRequestContext context, JsonNode body) {
        String org = Caller.of(context).organization();
        Field field = Field.of(body);
        String name = kind == Kind.TEMPLATE
                ? NoticeTemplate.read(field).name()
                : checked(org, field).name();
        return new Setting(
                org,
                kind,
                name,
                "",
                ((ObjectNode) body)
                        .retain(kind == Kind.TEMPLATE ? NoticeTemplate.KEYS : Destination.KEYS)
                        .toString());
    }

    private Destination checked(String org, Field field) {
        Destination destination = Destination.read(field);
        field.get("skip_tls_verify")
                .require(
                        !field.get("skip_tls_verify").flag(false),
                        "is not supported: add the certificate to the JVM's trust store");
        destination
                .template()
                .ifPresent(name -> checkArgument(
                        catalog.noticeSettings().find(org, Kind.TEMPLATE, name).isPresent(),
                        "There is no template named %s",
                        name));
        return destination;
    }

    private JsonNode delete(ServiceRequestContext context, byte[] body) {
        Setting setting = changeable(context);
        users(setting).findFirst().ifPresent(user -> {
            throw new ApiException(HttpStatus.CONFLICT, "The %s is used by %s".formatted(kind, user));
        });
        catalog.noticeSettings().delete(setting);
        return RuleRoutes.done("The %s is deleted".formatted(kind));
    }

    private Stream<String> users(Setting setting) {
        Stream<Rule> rules = catalog.rules().list(setting.org()).stream().map(CallersRules::read);
        Optional<String> name = Optional.of(setting.name());
        if (kind == Kind.DESTINATION) {
            return rules.filter(rule -> rule.destinations().orElse(List.of()).contains(setting.name()))
                    .map(Rule::name);
        }
        return Stream.concat(
                rules.filter(rule -> rule.task() instanceof Rule.Alert alert
                                && alert.template().equals(name))
                        .map(Rule::name),
                catalog.noticeSettings().list(setting.org(), Kind.DESTINATION).stream()
                        .map(other -> Destination.stored(other.definition()))
                        .filter(destination -> destination.template().equals(name))
                        .map(Destination::name));
    }

    private Setting named(ServiceRequestContext context) {
        return Optional.ofNullable(context.pathParam("name"))
                .filter(CharMatcher.javaIsoControl()::matchesNoneOf)
                .flatMap(
                        name -> catalog.noticeSettings().find(Caller.of(context).organization(), kind, name))
                .orElseThrow(() -> new ApiException(HttpStatus.NOT_FOUND, "There is no such " + kind));
    }

    private Setting changeable(ServiceRequestContext context) {
        Setting setting = named(context);
        if (!setting.file().isEmpty()) {
            throw new ApiException(
                    HttpStatus.CONFLICT,
                    "The %s is defined in the file %s: change it there".formatted(kind, setting.file()));
        }
        return setting;
    }
}
