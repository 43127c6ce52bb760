package io.o2lake.promql.function;

import com.google.common.base.Strings;
import io.o2lake.promql.run.Grid;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.syntax.Expr.Call;
import java.util.Comparator;
import java.util.List;

/** The functions that order an instant query's answer. */
public final class Sorting {
    private Sorting() {}

    public static Rows apply(Run run, Grid grid, Call call, Rows input) {
        boolean byValue = !call.name().startsWith("sort_by_label");
        Rows sortable = byValue ? input.map(Row::removeHistograms) : input;
        if (grid.steps() > 1) {
            run.notes().warn(call, "sort is ineffective for range queries since results are always ordered by labels");
            return sortable;
        }
        Comparator<Row> ascending = byValue ? Comparator.comparingDouble(row -> row.values()[0]) : byLabels(call);
        Comparator<Row> order = call.name().endsWith("_desc") ? ascending.reversed() : ascending;
        List<Row> rows = run.collect(sortable);
        rows.sort(Comparator.comparing((Row row) -> byValue && Double.isNaN(row.values()[0]))
                .thenComparing(order));
        return run.stream(rows);
    }

    private static Comparator<Row> byLabels(Call call) {
        return (a, b) -> {
            for (int i = 1; i < call.arguments().size(); i++) {
                int order = naturally(a.label(call.text(i)), b.label(call.text(i)));
                if (order != 0) {
                    return order;
                }
            }
            return a.labels().compareTo(b.labels());
        };
    }

    /** Runs of digits compare as numbers, so that {@code cpu9} comes before {@code cpu10}. */
    private static int naturally(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            int endA = runEnd(a, i);
            int endB = runEnd(b, j);
            String runA = a.substring(i, endA);
            String runB = b.substring(j, endB);
            int order = isDigit(a, i) && isDigit(b, j) ? asNumbers(runA, runB) : runA.compareTo(runB);
            if (order != 0) {
                return order;
            }
            i = endA;
            j = endB;
        }
        return Boolean.compare(i < a.length(), j < b.length());
    }

    private static int asNumbers(String a, String b) {
        int length = Math.max(a.length(), b.length());
        return Strings.padStart(a, length, '0').compareTo(Strings.padStart(b, length, '0'));
    }

    private static int runEnd(String text, int start) {
        int end = start + 1;
        while (end < text.length() && isDigit(text, end) == isDigit(text, start)) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(String text, int index) {
        return text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }
}
