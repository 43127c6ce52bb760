package io.o2lake.cli;

import com.google.common.base.Strings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints rows in columns as wide as the first rows need. */
public final class TablePrinter {
    private static final int MAX_PADDING = 80;

    private final int[] widths;
    private final Appendable out;

    private TablePrinter(int[] widths, Appendable out) {
        this.widths = widths;
        this.out = out;
    }

    /** More rows can be added to the result. */
    public static TablePrinter print(List<String> header, List<List<String>> rows, Appendable out) throws IOException {
        int[] widths = IntStream.range(0, header.size())
                .map(column -> Stream.concat(Stream.of(header), rows.stream())
                        .mapToInt(row -> Math.min(Printable.of(row.get(column)).length(), MAX_PADDING))
                        .max()
                        .orElse(0))
                .toArray();
        TablePrinter table = new TablePrinter(widths, out);
        table.add(header);
        table.add(Arrays.stream(widths).mapToObj("-"::repeat).toList());
        for (List<String> row : rows) {
            table.add(row);
        }
        return table;
    }

    public void add(List<String> cells) throws IOException {
        for (int column = 0; column < widths.length - 1; column++) {
            out.append(Strings.padEnd(Printable.of(cells.get(column)), widths[column], ' '))
                    .append("  ");
        }
        out.append(Printable.of(cells.getLast())).append('\n');
    }
}
