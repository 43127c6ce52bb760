package io.o2lake.promql.syntax;

import io.o2lake.promql.series.Floats;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.syntax.Expr.Aggregation;
import io.o2lake.promql.syntax.Expr.Binary;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.LabelList;
import io.o2lake.promql.syntax.Expr.Many;
import io.o2lake.promql.syntax.Expr.Matching;
import io.o2lake.promql.syntax.Expr.Numeral;
import io.o2lake.promql.syntax.Expr.Parens;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Text;
import io.o2lake.promql.syntax.Expr.Timing;
import io.o2lake.promql.syntax.Expr.Unary;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes an expression as Prometheus does. */
public final class Printer {
    private static final int LINE_WIDTH = 100;

    private final StringBuilder out = new StringBuilder();
    private final int stopAfter;

    private Printer(int stopAfter) {
        this.stopAfter = stopAfter;
    }

    public static String oneLine(Expr expr) {
        return new Printer(Integer.MAX_VALUE).write(expr).out.toString();
    }

    /** Breaks what is too wide for a line at its operator or between its arguments. */
    public static String pretty(Expr expr) {
        return new Printer(Integer.MAX_VALUE).lines(expr, 0).out.toString();
    }

    private Printer lines(Expr expr, int level) {
        String indent = "  ".repeat(level);
        if (new Printer(LINE_WIDTH).write(expr).out.length() <= LINE_WIDTH) {
            return add(indent).write(expr);
        }
        return switch (expr) {
            case Binary binary ->
                lines(binary.left(), level + 1)
                        .add("\n" + indent + operator(binary) + "\n")
                        .lines(binary.right(), level + 1);
            case Subquery subquery -> lines(subquery.inner(), level).brackets(subquery);
            case Unary unary ->
                add(indent + sign(unary))
                        .add(new Printer(stopAfter)
                                .lines(unary.operand(), level)
                                .out
                                .toString()
                                .strip());
            case Call _, Aggregation _, Parens _ -> {
                String separator = indent + head(expr) + "(\n";
                for (Expr operand : expr.operands()) {
                    add(separator).lines(operand, level + 1);
                    separator = ",\n";
                }
                yield add("\n" + indent + ")");
            }
            case Numeral _, Text _, Selector _, Range _ -> add(indent).write(expr);
        };
    }

    private Printer write(Expr expr) {
        if (out.length() > stopAfter) {
            return this;
        }
        return switch (expr) {
            case Numeral number -> number.isDuration() ? duration(number) : add(Floats.plain(number.value()));
            case Text text -> add(Quoting.quote(text.value()));
            case Selector selector ->
                add(matchers(selector))
                        .at(selector.timing())
                        .add(edges(selector))
                        .offset(selector.timing());
            case Range(Selector selector, Expr duration) ->
                add(matchers(selector) + "[")
                        .duration(duration)
                        .add("]" + edges(selector))
                        .at(selector.timing())
                        .offset(selector.timing());
            case Subquery subquery -> write(subquery.inner()).brackets(subquery);
            case Binary binary ->
                write(binary.left()).add(" " + operator(binary) + " ").write(binary.right());
            case Unary unary -> add(sign(unary)).write(unary.operand());
            case Call _, Aggregation _, Parens _ -> {
                add(head(expr) + "(");
                String separator = "";
                for (Expr operand : expr.operands()) {
                    add(separator).write(operand);
                    separator = ", ";
                }
                yield add(")");
            }
        };
    }

    private Printer add(String text) {
        out.append(text);
        return this;
    }

    private Printer duration(Expr duration) {
        return duration instanceof Numeral number
                ? add(Durations.format(Durations.toMillis(number.value())))
                : write(duration);
    }

    private Printer brackets(Subquery subquery) {
        add("[").duration(subquery.duration()).add(":");
        if (subquery.step() != null) {
            duration(subquery.step());
        }
        return add("]").at(subquery.timing()).offset(subquery.timing());
    }

    private Printer at(Timing timing) {
        return switch (timing.at()) {
            case null -> this;
            case Numeral number -> add(String.format(Locale.ROOT, " @ %.3f", number.value()));
            case Expr call -> add(" @ ").write(call);
        };
    }

    private Printer offset(Timing timing) {
        return timing.offset() == null ? this : add(" offset ").duration(timing.offset());
    }

    private static String sign(Unary unary) {
        return unary.isMinus() ? "-" : "+";
    }

    private static String edges(Selector selector) {
        return selector.edges() == Edges.PLAIN ? "" : " " + selector.edges().keyword();
    }

    private static String matchers(Selector selector) {
        List<String> matchers = selector.matchers().stream()
                .filter(matcher -> selector.name().isEmpty() || !matcher.name().equals(Labels.NAME))
                .map(Matcher::toString)
                .sorted()
                .toList();
        return matchers.isEmpty() && !selector.name().isEmpty()
                ? selector.name()
                : selector.name() + "{" + String.join(",", matchers) + "}";
    }

    private static String head(Expr expr) {
        return switch (expr) {
            case Call call -> call.name();
            case Aggregation aggregation -> aggregation.name() + grouping(aggregation.grouping());
            default -> "";
        };
    }

    private static String grouping(LabelList list) {
        return list.excludes() || !list.names().isEmpty()
                ? (list.excludes() ? " without " : " by ") + names(list.names()) + " "
                : "";
    }

    private static String operator(Binary binary) {
        Matching matching = binary.matching();
        LabelList labels = matching.labels();
        StringBuilder text = new StringBuilder(binary.operator() + (binary.isBool() ? " bool" : ""));
        if (!labels.excludes() || !labels.names().isEmpty() || matching.many() != Many.NEITHER) {
            text.append(labels.excludes() ? " ignoring " : " on ").append(names(labels.names()));
        }
        if (matching.many() != Many.NEITHER) {
            text.append(matching.many() == Many.LEFT ? " group_left " : " group_right ")
                    .append(names(matching.copied()));
        }
        return Objects.equals(matching.leftFill(), matching.rightFill())
                ? text + fill("fill", matching.leftFill())
                : text + fill("fill_left", matching.leftFill()) + fill("fill_right", matching.rightFill());
    }

    private static String fill(String keyword, @Nullable Double value) {
        return value == null ? "" : " " + keyword + " (" + Floats.format(value, 1e-4, 1e21) + ")";
    }

    private static String names(List<String> names) {
        return names.stream().map(Quoting::labelName).collect(Collectors.joining(", ", "(", ")"));
    }
}
