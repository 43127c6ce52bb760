package io.o2lake.scheduler.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Deliveries;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.access.Right;
import io.o2lake.gateway.Calls;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Field;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.run.Instance;
import io.o2lake.scheduler.run.RuleState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Rules of every kind, written as in a file. */
public final class RuleRoutes {
    private static final String RULES = "/api/{org}/rules";
    private static final int LISTED_INSTANCES = 20;

    interface Handler {
        JsonNode handle(CallersRules rules, ServiceRequestContext context, byte[] body);
    }

    private RuleRoutes() {}

    public static void register(Routes routes, Catalog catalog) {
        add(routes, catalog, HttpMethod.GET, RULES, (rules, _, _) -> {
            Multimap<String, Deliveries.Trouble> troubles = troubles(rules);
            return list(rules.list().stream().map(rule -> describe(rule, troubles, LISTED_INSTANCES)));
        });
        add(
                routes,
                catalog,
                HttpMethod.POST,
                RULES,
                (rules, _, body) ->
                        done("The rule is saved").put("id", rules.create(CallersRules.Written.of(Calls.parse(body)))));
        add(
                routes,
                catalog,
                HttpMethod.GET,
                RULES + "/{id}",
                (rules, context, _) -> describe(rules.get(context), troubles(rules), Integer.MAX_VALUE));
        add(routes, catalog, HttpMethod.PUT, RULES + "/{id}", (rules, context, body) -> {
            rules.update(rules.get(context), CallersRules.Written.of(Calls.parse(body)));
            return done("The rule is saved");
        });
        addActions(routes, catalog, RULES + "/{id}");
        AlertRoutes.register(routes, catalog);
        SettingRoutes.register(routes, catalog);
    }

    /** Those that OpenObserve's routes share. */
    static void addActions(Routes routes, Catalog catalog, String path) {
        add(routes, catalog, HttpMethod.DELETE, path, (rules, context, _) -> {
            rules.delete(rules.get(context));
            return done("The rule is deleted");
        });
        add(routes, catalog, HttpMethod.PATCH, path + "/enable", (rules, context, _) -> {
            boolean enabled = parameter(context, "value").flag(true);
            rules.enable(rules.get(context), enabled);
            return JsonNodeFactory.instance.objectNode().put("enabled", enabled);
        });
        add(routes, catalog, HttpMethod.PATCH, path + "/silence", (rules, context, _) -> {
            Instant until = catalog.rules().now().plus(parameter(context, "for").duration());
            catalog.rules().silence(rules.get(context).id(), until);
            return JsonNodeFactory.instance.objectNode().put("silenced_until", until.toString());
        });
        add(routes, catalog, HttpMethod.PATCH, path + "/trigger", (rules, context, _) -> {
            rules.test(rules.get(context));
            return done("A test notice is on its way");
        });
    }

    static void add(Routes routes, Catalog catalog, HttpMethod method, String path, Handler handler) {
        Calls.add(
                routes,
                method,
                path,
                method == HttpMethod.GET ? Right.READ : Right.EDIT,
                (context, body) ->
                        Replies.json(HttpStatus.OK, handler.handle(CallersRules.of(catalog, context), context, body)));
    }

    private static Field parameter(ServiceRequestContext context, String name) {
        return Field.of(JsonNodeFactory.instance.objectNode().put(name, context.queryParam(name)))
                .get(name);
    }

    static ObjectNode done(String message) {
        return Replies.body(HttpStatus.OK).put("message", message);
    }

    static ObjectNode list(Stream<ObjectNode> items) {
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        reply.putArray("list")
                .addAll(items.sorted(
                                Comparator.comparing(item -> item.path("name").asText()))
                        .toList());
        return reply;
    }

    private static Multimap<String, Deliveries.Trouble> troubles(CallersRules rules) {
        return Multimaps.index(rules.catalog().deliveries().troubles(rules.org()), Deliveries.Trouble::ruleId);
    }

    /** {@code waiting} until it has run, and {@code disabled} while it is off. */
    static String state(StoredRule rule, RuleState state) {
        if (!rule.draft().enabled()) {
            return "disabled";
        }
        return state.active().stream()
                .findFirst()
                .map(Instance::state)
                .orElse(state.ranAt().isEmpty() ? "waiting" : "ok");
    }

    private static ObjectNode describe(
            StoredRule stored, Multimap<String, Deliveries.Trouble> troubles, int mostInstances) {
        ObjectNode definition = Definitions.parse(stored.draft().definition());
        String kind = RuleReader.KINDS.stream()
                .filter(definition::hasNonNull)
                .findFirst()
                .orElseThrow();
        RuleState state = RuleState.of(stored);
        List<Instance> active = state.active();
        ObjectNode rule = JsonNodeFactory.instance
                .objectNode()
                .put("id", stored.id())
                .put("name", definition.path(kind).asText().strip())
                .put("kind", kind)
                .put("group", definition.path(RuleReader.GROUP).asText(""))
                .put("owner", stored.draft().owner())
                .put("file", stored.draft().file())
                .put("enabled", stored.draft().enabled())
                .put("state", state(stored, state))
                .put("done_through", stored.doneThrough().toString())
                .put("active", active.size());
        active.stream()
                .findFirst()
                .ifPresent(worst -> rule.put("since", worst.since().toString()));
        state.ranAt().ifPresent(time -> rule.put("ran_at", time.toString()));
        state.error().ifPresent(error -> rule.put("error", error));
        if (stored.silencedUntil().isAfter(Instant.now())) {
            rule.put("silenced_until", stored.silencedUntil().toString());
        }
        ObjectNode undelivered = rule.putObject("undelivered");
        troubles.get(stored.id()).forEach(trouble -> undelivered.put(trouble.destination(), trouble.error()));
        rule.putArray("alerts")
                .addAll(active.stream()
                        .limit(mostInstances)
                        .map(instance -> instance.toJson().put("state", instance.state()))
                        .toList());
        return rule.set(
                "definition",
                definition
                        .remove(List.of(RuleReader.GROUP, RuleReader.AFTER, RuleReader.AS_SENT))
                        .put("enabled", stored.draft().enabled()));
    }
}
