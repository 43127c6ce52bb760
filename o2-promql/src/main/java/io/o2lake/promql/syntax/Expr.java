package io.o2lake.promql.syntax;

import com.google.common.graph.Traverser;
import io.o2lake.promql.series.Matcher;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A parsed expression. A duration is a scalar expression too, in seconds. */
public sealed interface Expr {
    /** Where it starts in the query's text. */
    int position();

    default Type type() {
        return switch (this) {
            case Numeral _ -> Type.SCALAR;
            case Text _ -> Type.STRING;
            case Selector _, Aggregation _ -> Type.VECTOR;
            case Range _, Subquery _ -> Type.MATRIX;
            case Call call -> call.function().result();
            case Binary binary ->
                binary.right().type() == Type.SCALAR ? binary.left().type() : Type.VECTOR;
            case Unary unary -> unary.operand().type();
            case Parens parens -> parens.inner().type();
        };
    }

    default List<Expr> operands() {
        return switch (this) {
            case Numeral _, Text _, Selector _ -> List.of();
            case Range range -> List.of(range.selector());
            case Subquery subquery -> List.of(subquery.inner());
            case Aggregation aggregation -> aggregation.arguments();
            case Call call -> call.arguments();
            case Binary binary -> List.of(binary.left(), binary.right());
            case Unary unary -> List.of(unary.operand());
            case Parens parens -> List.of(parens.inner());
        };
    }

    default Expr withoutParens() {
        return this instanceof Parens parens ? parens.inner().withoutParens() : this;
    }

    /** This expression and all within it, in the order of the text. */
    default Iterable<Expr> descendants() {
        return Traverser.<Expr>forTree(Expr::operands).depthFirstPreOrder(this);
    }

    record Numeral(double value, boolean isDuration, int position) implements Expr {}

    record Text(String value, int position) implements Expr {}

    /** @param name the name before the braces, if any; it is among the matchers too */
    record Selector(String name, List<Matcher> matchers, Timing timing, Edges edges, int position) implements Expr {
        Selector with(Timing newTiming, Edges newEdges) {
            return new Selector(name, matchers, newTiming, newEdges, position);
        }
    }

    record Range(Selector selector, Expr duration) implements Expr {
        @Override
        public int position() {
            return selector.position();
        }
    }

    record Subquery(Expr inner, Expr duration, @Nullable Expr step, Timing timing) implements Expr {
        @Override
        public int position() {
            return inner.position();
        }
    }

    record Call(Signature function, List<Expr> arguments, int position) implements Expr {
        public String name() {
            return function.name();
        }

        public Expr argument(int index) {
            return arguments.get(index).withoutParens();
        }

        public String text(int index) {
            return ((Text) argument(index)).value();
        }
    }

    record Aggregation(String name, List<Expr> arguments, LabelList grouping, int position) implements Expr {
        public Expr parameter() {
            return arguments.getFirst().withoutParens();
        }

        public Expr input() {
            return arguments.getLast().withoutParens();
        }
    }

    record Binary(Operator operator, Expr left, Expr right, boolean isBool, Matching matching, int position)
            implements Expr {}

    record Unary(boolean isMinus, Expr operand, int position) implements Expr {}

    record Parens(Expr inner, int position) implements Expr {}

    /** @param at a number, {@code start()} or {@code end()} */
    record Timing(@Nullable Expr at, @Nullable Expr offset) {
        public static final Timing NONE = new Timing(null, null);
    }

    /** How a selector finds the values at the ends of its range. */
    enum Edges {
        PLAIN,
        ANCHORED,
        SMOOTHED;

        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code by} and {@code on} list the labels that count; {@code without} and {@code ignoring} the others. */
    record LabelList(boolean excludes, List<String> names) {}

    /** The side that may have many series for one of the other side. */
    enum Many {
        NEITHER,
        LEFT,
        RIGHT
    }

    record Matching(
            LabelList labels,
            Many many,
            List<String> copied,
            @Nullable Double leftFill,
            @Nullable Double rightFill) {
        public boolean fills() {
            return leftFill != null || rightFill != null;
        }
    }
}
