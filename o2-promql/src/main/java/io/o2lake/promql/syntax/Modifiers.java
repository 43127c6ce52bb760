package io.o2lake.promql.syntax;

import io.o2lake.promql.syntax.Expr.Edges;
import io.o2lake.promql.syntax.Expr.Range;
import io.o2lake.promql.syntax.Expr.Selector;
import io.o2lake.promql.syntax.Expr.Subquery;
import io.o2lake.promql.syntax.Expr.Timing;
import java.util.function.UnaryOperator;

/** Attaches ranges and modifiers to the expressions that may have them. */
record Modifiers(QueryText query) {
    Expr range(Expr expr, Expr duration, int position) {
        if (!(expr instanceof Selector selector)) {
            throw query.error(position, "ranges only allowed for vector selectors");
        }
        if (!selector.timing().equals(Timing.NONE)) {
            String modifier = selector.timing().offset() == null ? "@" : "offset";
            throw query.error(position, "no " + modifier + " modifiers allowed before range");
        }
        return new Range(selector, duration);
    }

    Expr offset(Expr expr, Expr offset) {
        return retimed(expr, "offset", timing -> {
            if (timing.offset() != null) {
                throw query.error(expr.position(), "offset may not be set multiple times");
            }
            return new Timing(timing.at(), offset);
        });
    }

    Expr at(Expr expr, Expr at) {
        return retimed(expr, "@", timing -> {
            if (timing.at() != null) {
                throw query.error(expr.position(), "@ <timestamp> may not be set multiple times");
            }
            return new Timing(at, timing.offset());
        });
    }

    Expr edges(Expr expr, Edges edges) {
        return switch (expr) {
            case Selector selector
            when selector.edges() == Edges.PLAIN || selector.edges() == edges ->
                selector.with(selector.timing(), edges);
            case Selector _ ->
                throw query.error(expr.position(), "anchored and smoothed modifiers cannot be used together");
            case Range range -> new Range((Selector) edges(range.selector(), edges), range.duration());
            case Subquery _ ->
                throw query.error(expr.position(), edges.keyword() + " modifier is not supported for subqueries");
            default -> throw query.error(expr.position(), edges.keyword() + " modifier must follow a selector");
        };
    }

    private Expr retimed(Expr expr, String modifier, UnaryOperator<Timing> change) {
        return switch (expr) {
            case Selector selector -> selector.with(change.apply(selector.timing()), selector.edges());
            case Range range -> new Range((Selector) retimed(range.selector(), modifier, change), range.duration());
            case Subquery subquery ->
                new Subquery(subquery.inner(), subquery.duration(), subquery.step(), change.apply(subquery.timing()));
            default ->
                throw query.error(
                        expr.position(),
                        modifier + " modifier must be preceded by an instant vector selector or range vector selector"
                                + " or a subquery");
        };
    }
}
