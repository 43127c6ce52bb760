package io.o2lake.scheduler.deliver;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.html.HtmlEscapers;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.scheduler.run.Cells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** A notice's rows for people, in which every value stays text. */
final class Tables {
    private static final int SHOWN_ROWS = 100;

    /** A spreadsheet that splits at semicolons or tabs ignores our quotes, so a cell may also start after those, or a line's end. */
    private static final Pattern FORMULA_START =
            Pattern.compile("(^|[;\\t\\r\\n])(?=[ \"\\u00a0\\u3000]{0,255}[=+\\-@＝＋－＠])|^(?=[\\t\\r\\n]|\\s{256})");

    private Tables() {}

    static String html(Notice notice, String link) {
        StringBuilder page = new StringBuilder("<h2>%s</h2>\n<p>%s</p>\n<p>%s, from %s to %s</p>\n"
                .formatted(
                        escape(notice.ruleName()),
                        escape(notice.facts().getOrDefault("alert_description", "")),
                        notice.status() == Notice.Status.REPORT
                                ? notice.rows().size() + " rows"
                                : "State: " + notice.state(),
                        notice.start(),
                        notice.end()));
        page.append(table(
                List.of("since", "value", "labels", "annotations"),
                Lists.transform(
                        notice.instances(),
                        instance -> List.of(
                                instance.since().toString(),
                                instance.finding().value(),
                                pairs(instance.finding().labels()),
                                pairs(instance.finding().annotations())))));
        List<String> columns = columns(notice);
        page.append(table(
                columns, Lists.transform(notice.rows(), row -> Lists.transform(columns, column -> cell(row, column)))));
        return page.append(link.isEmpty() ? "" : "<p><a href=\"%s\">Open the rule</a></p>\n".formatted(escape(link)))
                .toString();
    }

    private static String table(List<String> names, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return "";
        }
        return Stream.concat(
                                Stream.of(row("th", names)),
                                rows.stream().limit(SHOWN_ROWS).map(cells -> row("td", cells)))
                        .collect(joining(
                                "\n",
                                "<table border=\"1\" cellpadding=\"4\" style=\"border-collapse:collapse;white-space:pre-wrap\">\n",
                                "\n</table>\n"))
                + (rows.size() > SHOWN_ROWS
                        ? "<p>These are the first %s of %s.</p>\n".formatted(SHOWN_ROWS, rows.size())
                        : "<br>\n");
    }

    private static String row(String tag, List<String> cells) {
        return cells.stream()
                .map(cell -> "<%s>%s</%s>".formatted(tag, escape(cell), tag))
                .collect(joining("", "<tr>", "</tr>"));
    }

    private static String pairs(Map<String, String> pairs) {
        return Joiner.on('\n').withKeyValueSeparator(": ").join(pairs);
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }

    /** With the mark by which Excel knows UTF-8. Text that a spreadsheet would run as a formula gets a quote before it. */
    static String csv(Notice notice) {
        List<String> columns = columns(notice);
        StringBuilder csv = new StringBuilder("\uFEFF");
        try {
            CSVFormat format =
                    CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();
            format.printRecord(csv, columns.stream().map(Tables::inert).toArray());
            for (JsonNode row : notice.rows()) {
                format.printRecord(
                        csv,
                        columns.stream()
                                .map(column ->
                                        row.path(column).isNumber() ? cell(row, column) : inert(cell(row, column)))
                                .toArray());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return csv.toString();
    }

    private static String inert(String text) {
        return FORMULA_START.matcher(text).replaceAll("$0'");
    }

    private static List<String> columns(Notice notice) {
        return Stream.concat(
                        notice.columns().stream(),
                        notice.rows().stream()
                                .flatMap(row -> row.propertyStream().map(Map.Entry::getKey)))
                .distinct()
                .toList();
    }

    private static String cell(JsonNode row, String column) {
        JsonNode value = row.path(column);
        return column.equals(OwnColumns.TIMESTAMP) && value.isIntegralNumber()
                ? Instant.EPOCH.plus(value.asLong(), ChronoUnit.MICROS).toString()
                : Cells.text(value);
    }
}
