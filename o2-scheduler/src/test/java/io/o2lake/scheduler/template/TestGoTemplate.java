package io.o2lake.scheduler.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import io.o2lake.promql.series.Labels;
import io.o2lake.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestGoTemplate {
    private static final Map<String, String> LABELS =
            Map.of("__name__", "m", "instance", "db-1.example.com:9100", "job", "node \"a\" <b>");
    private static final List<String> TEMPLATES = List.of(
            "{{ $labels.instance }} of {{ .Labels.job }}{{ $labels.absent }}: {{ $value }} {{.Value}} {{ $labels }}",
            "{{ $value | humanize }} {{ humanize1024 $value }} {{ $value | humanizeDuration }} {{ $value | humanizePercentage }}",
            "{{ printf \"%.2f|%8.3f|%-7.1f|%08.1f|%+.0f|%.3g|%v|%e|%d|100%%\" $value $value $value $value $value $value $value $value $value }}",
            "{{ printf \"%s|%q|%.4s|%5d|%s\" $labels.job $labels.job $labels.instance 42 }}",
            "a  {{- /* note */ -}}  b {{- \" }} \" -}} c {{ `\\n` }}{{ \"\\u00e9\\t\" }}",
            "{{ if gt $value 1.0 }}high{{ else if and (lt $value 0.0) (ne $labels.job \"\") }}low{{ else }}small{{ end }}",
            "{{ if eq $labels.job \"x\" \"node \\\"a\\\" <b>\" }}in{{ end }} {{ or $labels.absent \"none\" }} {{ not $labels.absent }} {{ len $labels }}",
            "{{ range $name, $text := $labels }}{{ $name }}={{ . }};{{ end }}{{ with $labels.absent }}no{{ else }}{{ index $labels \"job\" }}{{ end }}",
            "{{ $n := 0 }}{{ range query \"m\" | sortByLabel \"job\" }}{{ $n = .Value }}{{ label \"job\" . }}{{ end }} {{ $n }}",
            "{{ with printf \"m{job!='%s'}\" \"x\" | query }}{{ . | first | value | humanize }} {{ (first .).Labels.instance }}{{ end }}",
            "{{ $labels.instance | stripPort }} {{ stripDomain $labels.instance }} {{ stripDomain \"192.0.2.1:80\" }} {{ $labels.job | title }} {{ toUpper $labels.job }}",
            "{{ reReplaceAll \"(.*):(.*)\" \"${2}1-$1\" $labels.instance }} {{ match \"^db\" $labels.instance }} {{ $labels.job | urlquery }} {{ print 1 2 \"a\" 3 }}",
            "{{ humanizeTimestamp 1772323200.25 }} {{ parseDuration \"1h30m\" }} {{ humanize \"1500\" }}");

    @Test
    void givesWhatPrometheusGives(@TempDir Path folder) throws Exception {
        Path promtool = Needs.program("promtool", Stream.empty(), "Debian's prometheus");
        ObjectMapper json = new ObjectMapper();
        Map<String, String> annotations = new TreeMap<>();
        TEMPLATES.forEach(template -> annotations.put("a" + annotations.size(), template));
        json.writeValue(
                folder.resolve("rules.json").toFile(),
                Map.of(
                        "groups",
                        List.of(Map.of(
                                "name",
                                "g",
                                "rules",
                                List.of(Map.of("alert", "A", "expr", "m", "annotations", annotations))))));
        List<Object> tests = new ArrayList<>();
        for (double value : new double[] {
            0, 0.125, 1, 2.5, 59.99, 999.95, 1024, 3725, 90061.5, 1234567.891, 3e15, 0.00001234, -0.5, -86400
        }) {
            tests.add(Map.of(
                    "interval", "1m",
                    "input_series",
                            List.of(Map.of("series", Labels.of(LABELS).toString(), "values", Double.toString(value))),
                    "alert_rule_test",
                            List.of(Map.of(
                                    "eval_time",
                                    "0m",
                                    "alertname",
                                    "A",
                                    "exp_alerts",
                                    List.of(Map.of(
                                            "exp_labels", Maps.filterKeys(LABELS, name -> !name.equals("__name__")),
                                            "exp_annotations",
                                                    Maps.transformValues(
                                                            annotations, template -> expand(template, value))))))));
        }
        Path script = folder.resolve("test.json");
        json.writeValue(script.toFile(), Map.of("rule_files", List.of("rules.json"), "tests", tests));

        Process process = new ProcessBuilder(promtool.toString(), "test", "rules", script.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("SUCCESS");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void mistakesAreFoundWhenItIsRead() {
        Map.of(
                        "{{ $labels.a",
                        "is not closed",
                        "{{ $label.a }}",
                        "$label is not defined",
                        "{{ $value | humanise }}",
                        "'humanise' is no function",
                        "{{ if $value }}a",
                        "has no 'end'",
                        "a{{ end }}",
                        "belongs to nothing",
                        "{{ (len $labels }}",
                        "not closed",
                        "{{ }}" + "{{" + "(".repeat(5000),
                        "is not closed",
                        "{{" + "(".repeat(5000) + "}}",
                        "nested more than")
                .forEach((template, message) -> assertThatThrownBy(() -> GoTemplate.parse(template))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aFailureBecomesTheTextAndNoTemplateRunsAway() {
        assertThat(expand("{{ humanize $labels.job }}", 1))
                .startsWith("<error expanding template: ")
                .contains("is no number");
        assertThat(expand("{{ range $labels }}".repeat(20) + "{{ end }}".repeat(20), 1))
                .contains("too many steps");
        assertThat(expand("{{ $a := \"ab\" }}" + "{{ $a = print $a $a }}".repeat(60), 1))
                .contains("more than the limit");
    }

    private static String expand(String template, double value) {
        return GoTemplate.parse(template)
                .expand(LABELS, value, new GoTemplate.Surroundings("", _ -> Map.of(Labels.of(LABELS), value)));
    }
}
