package io.o2lake.scheduler.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.MetricTables;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.catalog.StoredRule;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.scheduler.deliver.Letters;
import io.o2lake.scheduler.deliver.Notice;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Field;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.RuleChanges;
import io.o2lake.scheduler.rule.RuleReader;
import io.o2lake.scheduler.run.Instance;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The rules that a caller may see and change. A rule's state tells of the streams that it reads, so someone who may read
 * only some streams has only their own rules. Whoever changes a definition becomes its owner.
 */
record CallersRules(Catalog catalog, Principal caller, String org) {
    /** @param definition as it is to be stored */
    record Written(ObjectNode definition, Rule rule, boolean enabled) {
        static Written of(JsonNode body) {
            Field field = Field.of(body);
            Rule rule = RuleReader.written(field);
            ObjectNode definition = body.deepCopy();
            definition.remove("enabled");
            return new Written(definition, rule, field.get("enabled").flag(true));
        }
    }

    static CallersRules of(Catalog catalog, ServiceRequestContext context) {
        return new CallersRules(
                catalog, Caller.of(context).principal(), Caller.of(context).organization());
    }

    List<StoredRule> list() {
        return catalog.rules().list(org).stream().filter(this::isVisible).toList();
    }

    StoredRule get(ServiceRequestContext context) {
        return Optional.ofNullable(context.pathParam("id"))
                .filter(id -> id.matches("\\w+"))
                .flatMap(id -> catalog.rules().find(org, id))
                .filter(this::isVisible)
                .orElseThrow(() -> new ApiException(HttpStatus.NOT_FOUND, "There is no such rule"));
    }

    private boolean isVisible(StoredRule rule) {
        return caller.may(Right.READ, MetricTables.samples(org))
                || rule.draft().owner().equals(owner());
    }

    private String owner() {
        return caller.isRoot() ? "" : caller.name();
    }

    String create(Written written) {
        String id = Definitions.id(UUID.randomUUID());
        check(id, written);
        catalog.rules()
                .create(
                        draft(id, written),
                        written.rule().firstCheckpoint(catalog.rules().now()));
        return id;
    }

    void update(StoredRule old, Written written) {
        checkNotFromFile(old);
        checkArgument(read(old).kind().equals(written.rule().kind()), "A rule cannot become one of another kind");
        check(old.id(), written);
        RuleChanges.update(catalog.rules(), old, draft(old.id(), written), written.rule());
    }

    void delete(StoredRule rule) {
        checkNotFromFile(rule);
        catalog.rules().delete(rule.id());
    }

    void enable(StoredRule rule, boolean enabled) {
        if (rule.draft().enabled() != enabled) {
            RuleChanges.update(catalog.rules(), rule, rule.draft().withEnabled(enabled), read(rule));
        }
    }

    /** Sends a notice as if the rule fired. */
    void test(StoredRule stored) {
        Rule rule = read(stored);
        Instant now = catalog.rules().now();
        List<Instance> pretended = List.of(new Instance(
                new Instance.Finding(
                        Instance.Reason.THRESHOLD,
                        Map.of("test", "true"),
                        Map.of("summary", "A test by " + caller.name()),
                        ""),
                Instance.Phase.FIRING,
                now,
                now,
                true,
                Optional.of(now)));
        Letters letters = new Letters(stored, rule, catalog.noticeSettings());
        letters.add(Notice.of(stored, rule, Notice.Status.FIRING, now, pretended, List.of(), List.of()), true);
        checkArgument(!letters.all().isEmpty(), "The rule has no destination");
        catalog.deliveries().add(stored, letters.all());
    }

    static Rule read(StoredRule stored) {
        return RuleReader.stored(stored.draft().definition());
    }

    private StoredRule.Draft draft(String id, Written written) {
        return new StoredRule.Draft(id, org, owner(), "", written.definition().toString(), written.enabled());
    }

    private void check(String id, Written written) {
        Rule rule = written.rule();
        rule.destinations().orElse(List.of()).forEach(name -> checkExists(NoticeSettings.Kind.DESTINATION, name));
        if (rule.task() instanceof Rule.Alert alert) {
            alert.template().ifPresent(name -> checkExists(NoticeSettings.Kind.TEMPLATE, name));
        }
        // A client that repeats a call must not make everyone hear of everything twice.
        String quotedName = TextNode.valueOf(rule.name()).toString();
        if (list().stream()
                .filter(other ->
                        !other.id().equals(id) && other.draft().definition().contains(quotedName))
                .map(other -> Definitions.parse(other.draft().definition()))
                .anyMatch(other -> other.path(rule.kind()).asText().strip().equals(rule.name())
                        && streamOf(other).equals(streamOf(written.definition()))
                        && other.path("labels").equals(written.definition().path("labels")))) {
            throw new ApiException(HttpStatus.CONFLICT, "There is a rule named %s already".formatted(rule.name()));
        }
    }

    private static JsonNode streamOf(JsonNode definition) {
        return definition.path(RuleReader.AS_SENT).path("stream_name");
    }

    private void checkExists(NoticeSettings.Kind kind, String name) {
        checkArgument(
                catalog.noticeSettings().find(org, kind, name).isPresent(), "There is no %s named %s", kind, name);
    }

    private static void checkNotFromFile(StoredRule rule) {
        if (!rule.draft().file().isEmpty()) {
            throw new ApiException(
                    HttpStatus.CONFLICT,
                    "The rule is defined in the file %s: change it there"
                            .formatted(rule.draft().file()));
        }
    }
}
