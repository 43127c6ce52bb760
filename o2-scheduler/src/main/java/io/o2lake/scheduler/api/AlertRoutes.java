package io.o2lake.scheduler.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpStatus;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.StoredRule;
import io.o2lake.gateway.Calls;
import io.o2lake.gateway.sql.TimeRange;
import io.o2lake.http.ApiException;
import io.o2lake.http.Routes;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.run.RuleState;
import java.util.Optional;

/** OpenObserve's routes for alerts, which show those that were made through them as they were sent. */
final class AlertRoutes {
    private static final String ALERTS = "/api/v2/{org}/alerts";

    private AlertRoutes() {}

    static void register(Routes routes, Catalog catalog) {
        RuleRoutes.add(
                routes,
                catalog,
                HttpMethod.GET,
                ALERTS,
                (rules, _, _) -> RuleRoutes.list(rules.list().stream().flatMap(rule -> describe(rule).stream())));
        RuleRoutes.add(routes, catalog, HttpMethod.POST, ALERTS, (rules, _, body) -> {
            CallersRules.Written written = OpenObserveAlert.read(Calls.parse(body));
            return RuleRoutes.done("The alert is saved")
                    .put("id", rules.create(written))
                    .put("name", written.rule().name());
        });
        RuleRoutes.add(
                routes,
                catalog,
                HttpMethod.GET,
                ALERTS + "/{id}",
                (rules, context, _) -> describe(rules.get(context))
                        .orElseThrow(() -> new ApiException(
                                HttpStatus.NOT_FOUND, "That rule is not in OpenObserve's form: see /api/{org}/rules")));
        RuleRoutes.add(routes, catalog, HttpMethod.PUT, ALERTS + "/{id}", (rules, context, body) -> {
            rules.update(rules.get(context), OpenObserveAlert.read(Calls.parse(body)));
            return RuleRoutes.done("The alert is saved");
        });
        RuleRoutes.addActions(routes, catalog, ALERTS + "/{id}");
    }

    private static Optional<ObjectNode> describe(StoredRule rule) {
        if (!(Definitions.parse(rule.draft().definition()).get(RuleReader.AS_SENT) instanceof ObjectNode alert)) {
            return Optional.empty();
        }
        RuleState state = RuleState.of(rule);
        alert.put("id", rule.id())
                .put("alert_id", rule.id())
                .put("org_id", rule.org())
                .put("owner", Strings.emptyToNull(rule.draft().owner()))
                .put("enabled", rule.draft().enabled())
                .put("is_real_time", alert.path("is_real_time").asBoolean())
                .put("updated_at", rule.updatedAt().getEpochSecond())
                .put("last_triggered_at", state.ranAt().map(TimeRange::micros).orElse(null))
                .put(
                        "last_satisfied_at",
                        state.activeAt().map(TimeRange::micros).orElse(null))
                .put("status", RuleRoutes.state(rule, state))
                .put("last_error", state.error().orElse(null));
        return Optional.of(alert.set("condition", alert.path("query_condition")));
    }
}
