package io.o2lake.scheduler.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.StoredRule;
import io.o2lake.ingester.TestingLake;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.rule.Schedule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestRuleFiles {
    private static final String PROMETHEUS = """
            groups:
              - name: api
                interval: 30s
                query_offset: 1m
                labels: {team: web}
                rules:
                  - record: job:errors:rate5m
                    expr: sum by (job) (rate(errors_total[5m]))
                  - &slow
                    alert: Errors
                    expr: job:errors:rate5m > 1
                    for: 10m
                    labels: {severity: warning, version: 1.10}
                    annotations:
                      summary: "Größe: {{ $value }}"
                  - <<: *slow
                    expr: up == 0
                    labels: {severity: page, team: ops}
            """;

    @Test
    void readsAFileOfPrometheussAsItIs() {
        RuleFile file = read(PROMETHEUS.getBytes(UTF_8));
        assertThat(file.problems()).isEmpty();
        List<Rule> rules = file.rules().stream().map(RuleFile.Defined::rule).toList();
        assertThat(rules).extracting(Rule::kind).containsExactly("record", "alert", "alert");
        assertThat(rules).extracting(Rule::timing).containsOnly(rules.getFirst().timing());
        assertThat(rules.getFirst().timing().delay()).hasMinutes(1);
        assertThat(((Schedule.Every) rules.getFirst().timing().schedule()).interval())
                .hasSeconds(30);
        assertThat(rules.get(1).after())
                .containsExactly(file.rules().getFirst().draft().id());
        assertThat(rules.get(2).after()).isEmpty();
        assertThat(((Rule.Alert) rules.get(2).task()).policy().pending()).hasMinutes(10);
        assertThat(file.rules().get(1).draft().definition())
                .contains("{\"team\":\"web\",\"severity\":\"warning\",\"version\":\"1.10\"}");
        assertThat(file.rules().get(2).draft().definition()).contains("\"team\":\"ops\"");
    }

    @Test
    void anyEditorsSpellingGivesTheSameRules() {
        List<StoredRule.Draft> plain = drafts(PROMETHEUS.getBytes(UTF_8));
        assertThat(plain).hasSize(3);
        assertThat(drafts(("\uFEFF" + PROMETHEUS.replace("\n", "\r\n\r\n")).getBytes(UTF_8)))
                .isEqualTo(plain);
        assertThat(drafts(PROMETHEUS.getBytes(StandardCharsets.UTF_16))).isEqualTo(plain);
        assertThat(drafts(("# only a comment\n---\n---\n" + PROMETHEUS.strip()).getBytes(UTF_8)))
                .isEqualTo(plain);
        assertThat(read(new byte[0]).problems()).isEmpty();
        assertThat(read(PROMETHEUS.getBytes(StandardCharsets.ISO_8859_1)).problems())
                .singleElement()
                .asString()
                .contains("not in UTF-8");
    }

    @Test
    void everyMistakeHasItsLine() {
        assertThat(read("""
                rules:
                  - alert: A
                    sql: SELECT * FROM app
                    treshold: "> 1"
                  - alert: B
                    expr: rate(up[5m)
                  - alert: C
                    sql: SELECT count(*) FROM app
                  - report: D
                    sql: SELECT 1
                    cron: 0 8 * * *
                    timezone: Europe/Atlantis
                  - derive: E
                    sql: SELEC 1
                    stream: e
                  - alert: F
                    expr: up
                    annotations:
                      summary: "{{ $lables.job }}"
                  - alert: G
                    expr: up
                    for: 5 minutes
                  - sql: SELECT 1
                  - {alert: H, expr: up}
                  - {alert: H, expr: down}
                  - {alert: I, real_time: yes, sql: "SELECT host FROM app GROUP BY 1"}
                destinations:
                  - name: pager
                    url: ftp://example.com/secret
                groups:
                  - name: g
                    rules:
                      - record: r
                        expr: up[5m]
                """.getBytes(UTF_8)).problems())
                .extracting(RuleFile.Problem::toString)
                .zipSatisfy(
                        List.of(
                                "4: 'treshold' is not known here",
                                "6: 'expr' is wrong",
                                "8: 'sql' always gives one row",
                                "12: 'timezone' is wrong",
                                "14: 'sql' is wrong",
                                "19: 'summary' is wrong: the variable $lables is not defined",
                                "22: 'for' must be a duration",
                                "23: Item 8 needs its name",
                                "25: 'alert' is the name of another rule",
                                "26: 'sql' must select rows of one stream",
                                "29: 'url' must be an http or https URL",
                                "34: 'expr' must give an instant vector"),
                        (problem, start) -> assertThat(problem).startsWith("a.yaml:" + start));
    }

    @Test
    void whatIsNoYamlHasItsLineToo() {
        Map.of(
                        "rules:\n  - alert: A\n    threshold: > 5\n", "a.yaml:3: This is not YAML",
                        "rules:\n\t- alert: A\n", "a.yaml:2: This is not YAML",
                        "rules: []\n\nrules: []\n", "a.yaml:3: 'rules' is given twice",
                        "rules:\n  - alert: A\n    description: {{ $value }}\n", "a.yaml:3: A key must be text",
                        "rules: &a [*a]\n", "a.yaml:1: The file has over",
                        "- alert: A\n", "a.yaml:1: Item 1 must be a mapping")
                .forEach((text, start) -> assertThat(read(text.getBytes(UTF_8)).problems())
                        .singleElement()
                        .asString()
                        .startsWith(start));
    }

    @Test
    void theCatalogFollowsTheFolder(@TempDir Path root) throws IOException {
        try (TestingLake lake = new TestingLake(root)) {
            Catalog catalog = lake.lake().catalog();
            Path folder = Files.createDirectories(root.resolve("rules/Acme")).getParent();
            RuleFolder rules = new RuleFolder(folder);
            Files.writeString(folder.resolve("a.yml"), PROMETHEUS);
            Files.writeString(Files.createDirectory(folder.resolve("..data")).resolve("a.yml"), PROMETHEUS);
            Files.writeString(
                    folder.resolve("Acme/b.YAML"), "rules: [{alert: B, expr: up}]\ntemplates: [{name: t, body: b}]");
            rules.loadInto(catalog);
            assertThat(catalog.rules().list("acme")).hasSize(1);
            List<StoredRule> first = catalog.rules().list("default");
            assertThat(first).hasSize(3);

            new RuleFolder(root.resolve("absent")).loadInto(catalog);
            new RuleFolder(folder).loadInto(catalog);
            assertThat(catalog.rules().list("default"))
                    .as("other schedulers change nothing")
                    .isEqualTo(first);

            Files.delete(folder.resolve("a.yml"));
            Files.writeString(folder.resolve("moved.yml"), PROMETHEUS + "oops");
            rules.loadInto(catalog);
            assertThat(rules.problemCount()).isOne();
            assertThat(catalog.rules().list("default")).isEqualTo(first);

            Files.writeString(folder.resolve("moved.yml"), PROMETHEUS);
            Files.delete(folder.resolve("Acme/b.YAML"));
            rules.loadInto(catalog);
            assertThat(rules.problemCount()).isZero();
            assertThat(catalog.rules().list("default"))
                    .allMatch(rule -> rule.draft().file().equals("moved.yml"))
                    .extracting(StoredRule::id)
                    .isEqualTo(Lists.transform(first, StoredRule::id));
            assertThat(catalog.rules().list("acme")).isEmpty();
            assertThat(catalog.noticeSettings().fromFiles()).isEmpty();
        }
    }

    private static List<StoredRule.Draft> drafts(byte[] content) {
        return read(content).rules().stream().map(RuleFile.Defined::draft).toList();
    }

    private static RuleFile read(byte[] content) {
        return new RuleFile("default", "a.yaml", content, new RuleFile.Names());
    }
}
