package io.o2lake.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.TestingWebhook;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class TestAlerts {
    private static int organizations;

    private final ServerProcess server;
    private final RulesApi api;
    private final TestingWebhook hook = new TestingWebhook();
    private final GreenMail mail =
            new GreenMail(new ServerSetup(SharedServer.SMTP_PORT, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));

    TestAlerts(ServerProcess server) throws Exception {
        this.server = server;
        this.api = new RulesApi(server, "alerted" + organizations++);
        send("{`level`:`info`,`host`:`a`,`took`:1,`message`:`started`}");
        api.call("POST", "alerts/destinations", "{`name`:`hook`,`url`:`%s`}".formatted(hook.url()));
        api.call(
                "POST",
                "alerts/destinations",
                "{`name`:`mail`,`type`:`email`,`emails`:[`oncall@%s.example.com`]}".formatted(api.org()));
        mail.start();
    }

    @AfterEach
    void stop() throws Exception {
        try (hook) {
            mail.stop();
            api.deleteAll();
        }
    }

    @Test
    void testAnAlertGoesPendingFiresIsSilencedAndResolves(@TempDir Path folder) throws Exception {
        try (Alertmanager alertmanager = new Alertmanager(folder)) {
            api.call(
                    "POST",
                    "alerts/destinations",
                    "{`name`:`am`,`type`:`alertmanager`,`url`:`%s`}".formatted(alertmanager.url()));
            String id = api.create("""
                    {`alert`:`Errors`,`sql`:`SELECT * FROM app WHERE level = 'error'`,`interval`:`1s`,`period`:`1h`,`delay`:`0s`,
                     `group_by`:`host`,`threshold`:`>= 2`,`for`:`3s`,`silence`:`1h`,`labels`:{`team.name`:`ops`},
                     `annotations`:{`summary`:`{{ $value }} on {{ $labels.host }}`},`destinations`:[`hook`,`mail`,`am`]}""");
            api.awaitState(id, "ok");

            hook.answer(503, "");
            send("[{`level`:`error`,`host`:`a`},{`level`:`error`,`host`:`a`},{`level`:`error`,`host`:`b`}]");
            api.awaitState(id, "firing");
            Eventually.succeeds(() ->
                    assertThat(api.rule(id).at("/undelivered/hook").asText()).contains("503"));
            hook.answer(200, "");
            Eventually.succeeds(() -> assertThat(statuses(hook)).containsExactly("firing"));
            assertThat(hook.calls().stream().map(call -> call.headers().getFirst("Idempotency-Key")))
                    .hasSizeGreaterThan(1)
                    .containsOnly(RulesApi.notices(hook).getFirst().get("id").asText());
            Eventually.succeeds(
                    () -> assertThat(statuses(alertmanager.receiver)).containsExactly("firing"));
            assertThat(alertmanager.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.get("labels"))
                        .hasToString("{\"alertname\":\"Errors\",\"host\":\"a\",\"team_name\":\"ops\"}");
                assertThat(alert.at("/annotations/summary").asText()).isEqualTo("2 on a");
            });

            // The first host is within its silence, and the second begins while the whole rule is silenced.
            api.call("PATCH", "rules/" + id + "/silence?for=1h", "");
            send("{`level`:`error`,`host`:`b`}");
            Eventually.succeeds(() -> assertThat(api.rule(id).get("alerts").findValuesAsText("state"))
                    .containsExactly("firing", "firing"));
            api.awaitThrough(id, Instant.now().plusSeconds(2));
            server.update("DELETE FROM %s.app WHERE level = 'error'".formatted(api.org()));
            api.awaitState(id, "ok");

            Eventually.succeeds(() -> {
                assertThat(statuses(hook)).containsExactly("firing", "resolved");
                assertThat(statuses(alertmanager.receiver)).containsExactly("firing", "resolved");
                assertThat(mails())
                        .extracting(MimeMessage::getSubject)
                        .containsExactly("[firing] Errors", "[resolved] Errors");
                assertThat(server.column("""
                        SELECT json_extract_scalar(labels, '$.host') || ' ' || array_join(array_agg(event ORDER BY _timestamp), ' ')
                        FROM %s._alert_history WHERE labels IS NOT NULL GROUP BY labels ORDER BY 1""".formatted(api.org())))
                        .containsExactly("a pending firing ok", "b pending firing ok");
                assertThat(server.column("SELECT count(*) FROM %s._alert_history WHERE event = 'delivered'"
                                .formatted(api.org())))
                        .containsExactly(6L);
            });
            assertThat(RulesApi.notices(hook).stream()
                            .flatMap(notice -> notice.get("alerts").findValuesAsText("host").stream()))
                    .containsExactly("a", "a");
            assertThat(alertmanager.alerts()).isEmpty();
            assertThat(
                            server.column(
                                    "SELECT DISTINCT resource_group_id[1] FROM system.runtime.queries WHERE source = 'o2-scheduler' AND state = 'FINISHED'"))
                    .containsExactly("background");
        }
    }

    @Test
    void testValuesMissingDataAndFailures() throws Exception {
        String common = "`interval`:`1s`,`period`:`1h`,`delay`:`0s`,`destinations`:`hook`";
        String slow = api.create(
                "{`alert`:`Slow`,`sql`:`SELECT host, max(took) AS Worst FROM app GROUP BY 1`,`value`:`worst`,`group_by`:[`host`],`threshold`:`> 0.5`,%s}"
                        .formatted(common));
        String quiet = api.create(
                "{`alert`:`Quiet`,`sql`:`SELECT * FROM app WHERE match_all('backup')`,`alert_on_missing_data`:true,%s}"
                        .formatted(common));
        String misspelled = api.create(
                "{`alert`:`Typo`,`sql`:`SELECT took FROM app`,`value`:`tok`,`threshold`:`> 5`,%s}".formatted(common));
        String absent =
                api.create("{`alert`:`Absent`,`sql`:`SELECT * FROM later`,`threshold`:`> 5`,%s}".formatted(common));
        api.awaitState(slow, "firing");
        api.awaitState(quiet, "no_data");
        api.awaitState(misspelled, "error");
        api.awaitState(absent, "error");
        assertThat(api.rule(misspelled).get("error").asText()).isEqualTo("Column 'tok' cannot be resolved");

        send("{`message`:`Backup done`}");
        api.call("POST", "later/_json", "{`n`:1}");
        Eventually.succeeds(() -> assertThat(RulesApi.notices(hook).stream()
                        .map(notice -> notice.get("rule").asText() + " "
                                + notice.get("status").asText()))
                .containsExactlyInAnyOrder(
                        "Slow firing",
                        "Quiet no_data",
                        "Typo error",
                        "Absent error",
                        "Quiet resolved",
                        "Absent resolved"));
    }

    @Test
    void testARealTimeAlertTellsOfEachRowOnce() throws Exception {
        send("{`level`:`fatal`,`message`:`before the rule`}");
        Thread.sleep(1100);
        String id = api.create(
                "{`alert`:`Fatal`,`real_time`:true,`interval`:`1s`,`sql`:`SELECT message FROM app WHERE level = 'fatal' OR took > 9`,`destinations`:`hook`}");
        api.awaitState(id, "ok");
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            expected.add("row " + round);
            send("[{`level`:`info`},{`level`:`fatal`,`message`:`row %s`,`_timestamp`:`%s`}]"
                    .formatted(round, Instant.now().minusSeconds(600)));
            if (round == 1) {
                server.flush();
            }
            Eventually.succeeds(() -> assertThat(RulesApi.notices(hook).stream()
                            .flatMap(notice -> notice.findValuesAsText("message").stream()))
                    .containsExactlyElementsOf(expected));
        }
        api.awaitThrough(id, Instant.now().plusSeconds(2));
        assertThat(statuses(hook)).containsExactly("firing", "firing", "firing");
    }

    @Test
    void testAReportIsMailedAsATableAndACsv() throws Exception {
        send("{`host`:`=cmd()`,`took`:7}");
        api.create("""
                {`report`:`Hosts`,`sql`:`SELECT max(level) AS Level, host, sum(took) AS took FROM app GROUP BY host ORDER BY 3 DESC`,
                 `cron`:`*/2 * * * * *`,`timezone`:`Asia/Tokyo`,`period`:`1h`,`delay`:`0s`,`destinations`:`mail`}""");
        Eventually.succeeds(() -> assertThat(mails()).isNotEmpty());
        Multipart parts = (Multipart) mails()[0].getContent();
        assertThat((String) parts.getBodyPart(0).getContent()).contains("<tr><td>info</td><td>a</td><td>1</td></tr>");
        assertThat(new String(parts.getBodyPart(1).getInputStream().readAllBytes(), UTF_8).replace("\"", ""))
                .isEqualTo("\uFEFFlevel,host,took\r\n,'=cmd(),7\r\ninfo,a,1\r\n");
    }

    @Test
    void testRulesRunWithTheirOwnersRightsOfTheMoment() throws Exception {
        Tenants tenants = Tenants.on(server);
        RulesApi owner = new RulesApi(server, api.org(), tenants.addUser(api.org(), "rule_owner", "editor", "*"));
        RulesApi limited =
                new RulesApi(server, api.org(), tenants.addUser(api.org(), "rule_limited", "editor", "other*"));
        String rule =
                "{`alert`:`%s`,`sql`:`SELECT * FROM app`,`interval`:`1s`,`period`:`1h`,`delay`:`0s`,`destinations`:[]}";
        String id = owner.create(rule.formatted("Owned"));
        String prying = limited.create(rule.formatted("Prying"));
        String writing = limited.create("{`derive`:`Writing`,`expr`:`vector(1)`,`interval`:`1s`,`stream`:`app`}");
        String metric = limited.create("{`alert`:`Metric`,`expr`:`secret_total > 0`,`interval`:`1s`}");
        owner.awaitState(id, "firing");
        for (String refused : List.of(prying, writing, metric)) {
            limited.awaitState(refused, "error");
        }

        assertThat(limited.call("GET", "rules", "").findValuesAsText("name"))
                .containsExactly("Metric", "Prying", "Writing");
        assertThat(limited.offer("PUT", "rules/" + id, rule.formatted("Taken")).statusCode())
                .isEqualTo(404);
        assertThat(owner.call("GET", "alerts/destinations", "").toString())
                .contains("hook")
                .doesNotContain(hook.url());
        assertThat(api.call("GET", "alerts/destinations/hook", "").get("url").asText())
                .isEqualTo(hook.url());

        new RulesApi(server, "elsewhere").call("POST", "app/_json", "{`n`:1}");
        server.update("CREATE VIEW %s.abroad AS SELECT * FROM elsewhere.app".formatted(api.org()));
        String roots = api.create(rule.formatted("Roots").replace("FROM app", "FROM abroad"));
        api.awaitState(roots, "error");
        assertThat(api.rule(roots).get("error").asText()).contains("Schema 'elsewhere' does not exist");

        api.call("DELETE", "users/rule_owner", "");
        api.awaitState(id, "error");
        assertThat(api.rule(id).get("error").asText()).contains("owner may no longer read");
        api.call("PUT", "rules/" + id, rule.formatted("Owned"));
        api.awaitState(id, "firing");
    }

    @Test
    void testOpenObservesRoutes() throws Exception {
        String alerts = "/api/v2/%s/alerts".formatted(api.org());
        api.call(
                "POST",
                "alerts/templates",
                "{`name`:`chat`,`type`:`http`,`body`:`{\\`text\\`:\\`{alert_name} {stream_name} {alert_count} {team}: {rows}\\`}`}");
        api.call(
                "PUT",
                "alerts/destinations/hook",
                "{`name`:`hook`,`type`:`http`,`url`:`%s`,`method`:`put`,`skip_tls_verify`:false,`template`:`chat`,`headers`:{`X-Alert`:`{alert_name}`}}"
                        .formatted(hook.url()));
        send("[{`level`:`Error`,`host`:`it's \\\\`,`took`:900},{`level`:`error`,`host`:`b`,`took`:5}]");
        api.call("POST", "ingest/metrics/_json", "[{`__name__`:`load`,`host`:`m`,`value`:3}]");
        Map<String, String> conditions = Map.of(
                "list",
                        "{`type`:`custom`,`conditions`:[{`column`:`level`,`operator`:`=`,`value`:`ERROR`,`ignore_case`:true},{`column`:`took`,`operator`:`<`,`value`:`10`}]}",
                "tree",
                        "{`conditions`:{`or`:[{`column`:`host`,`operator`:`Contains`,`value`:`'s \\\\`},{`not`:{`column`:`took`,`operator`:`>=`,`value`:1}}]}}",
                "groups", """
                        {`conditions`:{`version`:2,`conditions`:{`filterType`:`group`,`logicalOperator`:`AND`,`conditions`:[
                          {`column`:`host`,`operator`:`=`,`value`:`none`,`logicalOperator`:`AND`},{`column`:`host`,`operator`:`not_contains`,`value`:`b`,`logicalOperator`:`OR`}]}},
                         `aggregation`:{`group_by`:[`host`],`function`:`p95`,`having`:{`column`:`took`,`operator`:`>`,`value`:100}}}""",
                "sql",
                        "{`type`:`sql`,`sql`:`SELECT host FROM app WHERE level ILIKE 'inf%'`,`vrl_function`:null,`multi_time_range`:[]}",
                "promql",
                        "{`type`:`promql`,`promql`:`load`,`promql_condition`:{`column`:`value`,`operator`:`=`,`value`:3}}");
        String form = """
                {`name`:`%s`,`stream_type`:`logs`,`stream_name`:`app`,`enabled`:true,`destinations`:[`hook`],`query_condition`:%s,`delay`:`0s`,
                 `row_template`:`<{host}>`,`context_attributes`:{`team`:`{{ops}}`},
                 `trigger_condition`:{`period`:10,`operator`:`>=`,`threshold`:1,`silence`:10,`frequency_type`:`cron`,`cron`:`0/2 * * * * *`}}""";
        for (Map.Entry<String, String> condition : conditions.entrySet()) {
            api.call("POST", alerts, form.formatted(condition.getKey(), condition.getValue()));
        }
        Eventually.succeeds(() -> assertThat(RulesApi.notices(hook).stream()
                        .map(notice -> notice.get("text").asText()))
                .containsExactlyInAnyOrder(
                        "list app 1 {{ops}}: <b>",
                        "tree app 1 {{ops}}: <it's \\>",
                        "groups app 1 {{ops}}: <it's \\>",
                        "sql app 1 {{ops}}: <a>",
                        "promql app 1 {{ops}}: <m>"));
        assertThat(hook.calls())
                .allMatch(call -> call.method().equals("PUT")
                        && conditions.containsKey(call.headers().getFirst("X-Alert")));

        JsonNode listed = api.call("GET", alerts, "").at("/list/4");
        assertThat(listed.get("last_satisfied_at").asLong()).isPositive();
        String one = alerts + "/" + listed.get("alert_id").asText();
        assertThat(api.call("PATCH", one + "/enable?value=false", "")).hasToString("{\"enabled\":false}");
        api.call("PUT", one, api.call("GET", one, "").toString().replace("\"tree\"", "\"renamed\""));
        assertThat(api.call("GET", one, "").get("status").asText()).isEqualTo("disabled");
        api.call("PATCH", one + "/trigger", "");
        Eventually.succeeds(() -> assertThat(hook.calls().getLast().body()).contains("renamed"));

        assertThat(api.offer("POST", alerts, form.formatted("sql", conditions.get("sql")))
                        .statusCode())
                .isEqualTo(409);
        assertThat(api.offer("POST", alerts, form.formatted("vrl", "{`vrl_function`:`.`}"))
                        .body())
                .contains("'vrl_function' is not supported");
        assertThat(api.offer("POST", alerts, form.formatted("lost", "{}").replace("`hook`", "`nowhere`"))
                        .body())
                .contains("no destination named nowhere");
        assertThat(api.offer("DELETE", "alerts/destinations/hook", "").statusCode())
                .isEqualTo(409);
        assertThat(api.offer("DELETE", "alerts/templates/chat", "").statusCode())
                .isEqualTo(409);
        api.call("DELETE", one, "");
        assertThat(api.offer("GET", one, "").statusCode()).isEqualTo(404);
    }

    /** What an earlier test left waiting may arrive too. */
    private MimeMessage[] mails() {
        return mail.getReceivedMessagesForDomain(api.org() + ".example.com");
    }

    private void send(String json) throws Exception {
        api.call("POST", "app/_json", json);
    }

    private static List<String> statuses(TestingWebhook webhook) throws IOException {
        return RulesApi.notices(webhook).stream()
                .map(notice -> notice.get("status").asText())
                .toList();
    }
}
