package io.o2lake.scheduler.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.catalog.StoredRule;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.syntax.Expr;
import io.o2lake.promql.syntax.Parser;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.Field;
import io.o2lake.scheduler.rule.Mistake;
import io.o2lake.scheduler.rule.NoticeTemplate;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.RuleReader;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What one file defines, and its mistakes. */
public final class RuleFile {
    public record Problem(String file, int line, String message) {
        @Override
        public String toString() {
            return "%s:%s: %s".formatted(file, line, message);
        }
    }

    public record Defined(StoredRule.Draft draft, Rule rule) {}

    /** The names that the files of an organization have taken. */
    public static final class Names {
        private final Multiset<String> taken = HashMultiset.create();

        private int take(Object... name) {
            return taken.add(Definitions.id(name), 1);
        }
    }

    private final String org;
    private final String file;
    private final Names names;
    private final List<Defined> rules = new ArrayList<>();
    private final List<NoticeSettings.Setting> settings = new ArrayList<>();
    private final List<Mistake> mistakes = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();

    /** {@code file} is what messages and the catalog call it. */
    public RuleFile(String org, String file, byte[] content, Names names) {
        this.org = org;
        this.file = file;
        this.names = names;
        try {
            YamlFile yaml = new YamlFile(new ByteArrayInputStream(content));
            yaml.documents().forEach(document -> attempt(() -> read(document)));
            mistakes.forEach(mistake ->
                    problems.add(new Problem(file, yaml.line(mistake.place()), String.valueOf(mistake.getMessage()))));
            problems.sort(Comparator.comparingInt(Problem::line));
        } catch (YamlFile.Unreadable e) {
            problems.add(new Problem(file, e.line, String.valueOf(e.getMessage())));
        }
    }

    public String name() {
        return file;
    }

    public List<Defined> rules() {
        return rules;
    }

    public List<NoticeSettings.Setting> settings() {
        return settings;
    }

    public List<Problem> problems() {
        return problems;
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Mistake e) {
            mistakes.add(e);
        }
    }

    private void read(Field document) {
        document.allowOnly(List.of("rules", "groups", "destinations", "templates"));
        settings(
                document.get("destinations"),
                NoticeSettings.Kind.DESTINATION,
                Destination.KEYS,
                item -> Destination.read(item).name());
        settings(
                document.get("templates"),
                NoticeSettings.Kind.TEMPLATE,
                NoticeTemplate.KEYS,
                item -> NoticeTemplate.read(item).name());
        document.get("rules").items().forEach(rule -> attempt(() -> add(rule, "", List.of())));
        document.get("groups").items().forEach(group -> attempt(() -> readGroup(group)));
    }

    private void settings(Field list, NoticeSettings.Kind kind, List<String> keys, Function<Field, String> read) {
        list.items()
                .forEach(item -> attempt(() -> {
                    item.allowOnly(keys);
                    String name = read.apply(item);
                    item.get("name").require(names.take(org, kind, name) == 0, "is that of another " + kind);
                    settings.add(new NoticeSettings.Setting(
                            org, kind, name, file, item.value().toString()));
                }));
    }

    /** A group of Prometheus's gives its rules their defaults. */
    private void readGroup(Field group) {
        group.allowOnly(List.of("name", "interval", "query_offset", "limit", "labels", "destinations", "rules"));
        String name = group.get("name").name();
        ObjectNode defaults = JsonNodeFactory.instance.objectNode();
        // Zero stands for the default there.
        if (group.get("interval").durationOr(Duration.ZERO).isPositive()) {
            defaults.set("interval", group.get("interval").value());
        }
        group.get("query_offset")
                .ifGiven(Field::duration)
                .ifPresent(_ -> defaults.set("delay", group.get("query_offset").value()));
        group.get("limit").ifGiven(Field::count).ifPresent(limit -> defaults.put("limit", limit));
        group.get("destinations")
                .ifGiven(Field::names)
                .ifPresent(_ ->
                        defaults.set("destinations", group.get("destinations").value()));
        Map<String, String> labels = group.get("labels").entries(Field::text);
        int first = rules.size();
        for (Field rule : group.get("rules").items()) {
            attempt(() -> {
                Map<String, JsonNode> ownLabels = rule.get("labels").entries(Field::value);
                ObjectNode whole = defaults.deepCopy().setAll(rule.entries(Field::value));
                if (!labels.isEmpty()) {
                    ObjectNode all = whole.putObject("labels");
                    labels.forEach(all::put);
                    all.setAll(ownLabels);
                }
                add(new Field(whole, rule.place()), name, List.copyOf(rules.subList(first, rules.size())));
            });
        }
    }

    private void add(Field written, String group, List<Defined> earlier) {
        Rule rule = RuleReader.written(written);
        ObjectNode definition = written.value().deepCopy();
        if (!group.isEmpty()) {
            definition.put(RuleReader.GROUP, group);
            ArrayNode after = definition.putArray(RuleReader.AFTER);
            earlier.stream()
                    .filter(other -> reads(rule, other.rule()))
                    .forEach(other -> after.add(other.draft().id()));
        }
        // The id leaves out the file, so that a rule that moves keeps its state. Prometheus lets rules share a name.
        Object[] identity = {
            org,
            group,
            rule.kind(),
            rule.name(),
            group.isEmpty() ? "" : written.get("labels").value().toString()
        };
        int namesakes = names.take(identity);
        written.get(rule.kind()).require(namesakes == 0 || !group.isEmpty(), "is the name of another rule");
        String stored = definition.toString();
        rules.add(new Defined(
                new StoredRule.Draft(
                        Definitions.id(identity, namesakes),
                        org,
                        "",
                        file,
                        stored,
                        written.get("enabled").flag(true)),
                RuleReader.stored(stored)));
    }

    private static boolean reads(Rule rule, Rule other) {
        return other.kind().equals("record")
                && rule.query() instanceof Rule.Promql(String text)
                && Iterables.any(
                        Parser.parse(text).descendants(),
                        part -> part instanceof Expr.Selector selector
                                && selector.matchers().stream()
                                        .allMatch(matcher ->
                                                !matcher.name().equals(Labels.NAME) || matcher.matches(other.name())));
    }
}
