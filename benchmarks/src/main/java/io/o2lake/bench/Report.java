package io.o2lake.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The results as a Markdown table: a column for each store, then o2's figure divided by each peer's. */
final class Report {
    private static final int LABEL_WIDTH = 34;
    private static final int CELL_WIDTH = 15;

    private final List<StoreResult> results;
    private final List<StoreResult> comparedPeers;
    private final StringBuilder text = new StringBuilder();

    private Report(List<StoreResult> results) {
        this.results = results;
        this.comparedPeers = results.getFirst().name() == StoreName.O2 ? results.subList(1, results.size()) : List.of();
    }

    static String render(long records, List<StoreResult> results) {
        Report report = new Report(results);
        report.addHeading(records);
        report.addLoadRows(records);
        report.addQueryRows();
        report.addNotes();
        return report.text.toString();
    }

    static String renderQueries(String title, List<StoreResult> results) {
        Report report = new Report(results);
        report.text.append('\n').append(title).append("\n\n");
        report.addColumnNames();
        report.addQueryRows();
        report.addNotes();
        return report.text.toString();
    }

    private void addHeading(long records) {
        text.append(String.format(
                Locale.ROOT,
                "%,d records, %.2f GB of NDJSON, %d cores%n%n",
                records,
                results.getFirst().load().ndjsonBytes() / 1e9,
                Runtime.getRuntime().availableProcessors()));
        addColumnNames();
    }

    private void addColumnNames() {
        List<String> names = new ArrayList<>();
        results.forEach(result -> names.add(result.name().toString()));
        comparedPeers.forEach(peer -> names.add(StoreName.O2 + "/" + peer.name()));
        addLine("", names);
        addLine("-".repeat(LABEL_WIDTH), Collections.nCopies(names.size(), "-".repeat(CELL_WIDTH - 1) + ":"));
    }

    private void addLoadRows(long records) {
        addRow("ingest CPU, s/GB", result -> result.load().cpuSecondsPerGigabyte());
        addRow("ingest speed, MB/s", result -> result.load().megabytesPerSecond());
        addRow("stored, MB", result -> result.load().storedBytes() / 1e6);
        addRow("stored, bytes a record", result -> (double) result.load().storedBytes() / records);
        addRow("peak memory after loading, MB", result -> result.load().peakResidentBytes() / 1e6);
    }

    private void addQueryRows() {
        if (results.getFirst().queries().isEmpty()) {
            return;
        }
        addRow("peak memory after queries, MB", result -> result.peakResidentBytes() / 1e6);
        for (String name : results.getFirst().queries().keySet()) {
            addRow(
                    name + ", ms",
                    result -> requireNonNull(result.queries().get(name)).medianMillis(),
                    result -> requireNonNull(result.queries().get(name)).isWrong());
        }
        addRow("total of the medians, ms", StoreResult::totalMillis, StoreResult::hasWrongAnswer);
        addRow("geometric mean, ms", StoreResult::geometricMeanMillis, StoreResult::hasWrongAnswer);
    }

    private void addNotes() {
        for (StoreResult result : results) {
            if (result.name() == StoreName.DUCKDB) {
                text.append("\nduckdb runs inside the benchmark, so its memory includes the benchmark's own.\n");
            }
            result.queries()
                    .forEach((name, query) -> query.firstMistake()
                            .ifPresent(mistake ->
                                    text.append("\nWRONG: %s, %s: %s\n".formatted(result.name(), name, mistake))));
        }
    }

    private void addRow(String label, ToDoubleFunction<StoreResult> figure) {
        addRow(label, figure, _ -> false);
    }

    private void addRow(String label, ToDoubleFunction<StoreResult> figure, Predicate<StoreResult> isWrong) {
        List<String> cells = new ArrayList<>();
        for (StoreResult result : results) {
            String number = String.format(Locale.ROOT, "%,.1f", figure.applyAsDouble(result));
            cells.add(isWrong.test(result) ? "WRONG " + number : number);
        }
        for (StoreResult peer : comparedPeers) {
            double ratio = figure.applyAsDouble(results.getFirst()) / figure.applyAsDouble(peer);
            cells.add(String.format(Locale.ROOT, "%.2f", ratio));
        }
        addLine(label, cells);
    }

    private void addLine(String label, List<String> cells) {
        text.append("| ").append(Strings.padEnd(label, LABEL_WIDTH, ' '));
        cells.forEach(cell -> text.append(" | ").append(Strings.padStart(cell, CELL_WIDTH, ' ')));
        text.append(" |\n");
    }
}
