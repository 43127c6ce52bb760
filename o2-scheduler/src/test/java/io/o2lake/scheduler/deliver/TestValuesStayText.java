package io.o2lake.scheduler.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.NoticeTemplate;
import io.o2lake.scheduler.run.Instance;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.StringReader;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

class TestValuesStayText {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> PIECES = List.of(
            "\"",
            "\\",
            "\r\n",
            "{alert_name}",
            "{rows}",
            "$1",
            "<script>",
            "&a=",
            "%0a",
            "'",
            "é",
            "磁",
            "😀",
            "\0",
            "\",\"admin\":true",
            " ",
            "+");

    @Test
    void inABodyAndAHeader() throws IOException {
        Random random = new Random(3);
        for (int round = 0; round < 500; round++) {
            String text = random.ints(random.nextInt(1, 6), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(joining());
            Placeholders values = values(
                    Notice.Status.FIRING,
                    List.of(JSON.createObjectNode().put("log", text).put("alert_name", "forged")));

            JsonNode body = JSON.readTree(values.fill(
                    "{\"a\":\"\\\"{log}\\\" in {alert_name} {unknown}\",\"b\":{log},\"c\":{rows},\"d\":\"{rows}\",\"n\":{alert_count}}",
                    Placeholders.Syntax.JSON));
            assertThat(body.size()).isEqualTo(5);
            assertThat(body.get("a").asText()).isEqualTo('"' + text + "\" in Errors {unknown}");
            assertThat(body.get("b").asText()).isEqualTo(text);
            assertThat(body.at("/c/0/log").asText()).isEqualTo(text);
            assertThat(JSON.readTree(body.get("d").asText())).isEqualTo(body.at("/c/0"));
            assertThat(body.get("n").intValue()).isEqualTo(12);

            String header = values.fill("{log}", Placeholders.Syntax.HEADER);
            assertThat(header).matches("[ -~]*");
            assertThat(URLDecoder.decode(header.replace("+", "%2B"), UTF_8)).isEqualTo(text);
            String form = values.fill("{log}", Placeholders.Syntax.of("application/x-www-form-urlencoded"));
            assertThat(URLDecoder.decode(form, UTF_8)).isEqualTo(text);
            assertThat(form).doesNotContain("&", "=");
            assertThat(values.fill("{log}", Placeholders.Syntax.of("text/xml"))).doesNotContain("<", "\"", "'");
        }
    }

    @Test
    void inAnEmailAndItsTable() throws Exception {
        GreenMail server = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort());
        server.start();
        try {
            SmtpConfig config = new SmtpConfig()
                    .setHost("127.0.0.1")
                    .setPort(server.getSmtp().getPort())
                    .setFrom("o2@example.com");
            Destination.Email email = (Destination.Email)
                    Destination.stored("{\"name\":\"m\",\"type\":\"email\",\"emails\":\"oncall@example.com\"}")
                            .channel();
            String hostile = "Größe <img src=x>\r\nBcc: other@example.com\r\n.\r\n";
            Placeholders alert =
                    values(Notice.Status.FIRING, List.of(JSON.createObjectNode().put("log", hostile)));
            Optional<NoticeTemplate> template = Optional.of(new NoticeTemplate("t", "{log}", "<b>{log}</b>"));

            assertThatThrownBy(() -> new Mail(config).send(email, alert, template))
                    .as("no silent fall to plain text")
                    .hasMessageContaining("STARTTLS");
            Mail mail = new Mail(config.setSecurity(SmtpConfig.Security.NONE));
            mail.send(email, alert, template);
            List<String> cells = List.of("=1+1", " @SUM(A1)", "-2+3", "\t=a", "a,\"b\"\n=c", "磁盘");
            mail.send(
                    email,
                    values(
                            Notice.Status.REPORT,
                            cells.stream()
                                    .<JsonNode>map(cell -> JSON.createObjectNode()
                                            .put("=log", cell)
                                            .put("n", -5))
                                    .toList()),
                    template);

            MimeMessage[] messages = server.getReceivedMessages();
            assertThat(messages).hasSize(2);
            assertThat(messages[0].getSubject()).isEqualTo("Größe <img src=x> Bcc: other@example.com . ");
            assertThat(messages[0].getHeader("Bcc")).isNull();
            assertThat(messages[0].getMessageID()).isEqualTo("<id@example.com>");
            assertThat((String) messages[0].getContent())
                    .startsWith("<b>Größe &lt;img src=x&gt;")
                    .contains("</b>");

            Multipart report = (Multipart) messages[1].getContent();
            assertThat((String) report.getBodyPart(0).getContent()).contains("<td>a,&quot;b&quot;", "<td>磁盘</td>");
            assertThat(report.getBodyPart(1).getFileName()).isEqualTo("Errors.csv");
            String csv = new String(report.getBodyPart(1).getInputStream().readAllBytes(), UTF_8);
            assertThat(CSVFormat.RFC4180.parse(new StringReader(csv.substring(1))).stream()
                            .map(CSVRecord::toList))
                    .containsExactly(
                            List.of("'=log", "n"),
                            List.of("'=1+1", "-5"),
                            List.of("' @SUM(A1)", "-5"),
                            List.of("'-2+3", "-5"),
                            List.of("\t'=a", "-5"),
                            List.of("a,\"b\"\n'=c", "-5"),
                            List.of("磁盘", "-5"));
        } finally {
            server.stop();
        }
    }

    private static Placeholders values(Notice.Status status, List<JsonNode> rows) {
        Instant time = Instant.EPOCH;
        List<Instance> instances = List.of(new Instance(
                new Instance.Finding(Instance.Reason.THRESHOLD, Map.of(), Map.of(), "12"),
                Instance.Phase.FIRING,
                time,
                time,
                true,
                Optional.empty()));
        Notice notice = new Notice(
                status,
                "rule",
                "Errors",
                time,
                time,
                Map.of(),
                true,
                Optional.empty(),
                "",
                status == Notice.Status.REPORT ? List.of() : instances,
                List.of(),
                rows);
        return new Placeholders("id", Notice.fromJson(notice.toJson()), "");
    }
}
