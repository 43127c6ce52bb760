package io.o2lake.host;

import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.o2lake.connector.OpenObservePlugin;
import io.o2lake.connector.function.TextFunctions;
import io.o2lake.connector.function.TimeFunctions;
import io.o2lake.format.column.OwnColumns;
import io.trino.Session;
import io.trino.execution.querystats.PlanOptimizersStatsCollector;
import io.trino.execution.warnings.WarningCollector;
import io.trino.metadata.Metadata;
import io.trino.metadata.MetadataUtil;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.sql.analyzer.AnalyzerFactory;
import io.trino.sql.analyzer.SemanticExceptions;
import io.trino.sql.rewrite.StatementRewrite;
import io.trino.sql.tree.AliasedRelation;
import io.trino.sql.tree.CallArgument;
import io.trino.sql.tree.CreateMaterializedView;
import io.trino.sql.tree.CreateView;
import io.trino.sql.tree.Delete;
import io.trino.sql.tree.DereferenceExpression;
import io.trino.sql.tree.ExplainAnalyze;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.NodeLocation;
import io.trino.sql.tree.NodeRef;
import io.trino.sql.tree.Parameter;
import io.trino.sql.tree.QualifiedName;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.QuerySpecification;
import io.trino.sql.tree.Relation;
import io.trino.sql.tree.SampledRelation;
import io.trino.sql.tree.Statement;
import io.trino.sql.tree.Table;
import io.trino.sql.tree.With;
import io.trino.sql.tree.WithQuery;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns {@code match_all('q')} into {@code match_all(s._text, 'q')}, where {@code s} is the one stream in the
 * {@code FROM} of the call's own {@code SELECT}. Unqualified, {@code _text} could bind to an outer query's table.
 * It also gives {@code histogram(time, width)} the name of our scalar function.
 */
public final class ShortFormRewrite implements StatementRewrite.Rewrite {
    /** What a node can see: the names that WITH has defined, and its SELECT's FROM. */
    private record Scope(Session session, Set<String> withNames, Optional<Relation> from) {
        Scope with(WithQuery query) {
            return new Scope(
                    session,
                    Sets.union(withNames, Set.of(query.getName().getValue().toLowerCase(Locale.ENGLISH)))
                            .immutableCopy(),
                    from);
        }

        Scope from(Optional<Relation> relation) {
            return new Scope(session, withNames, relation);
        }
    }

    private final Metadata metadata;

    @Inject
    public ShortFormRewrite(Metadata metadata) {
        this.metadata = metadata;
    }

    @Override
    public Statement rewrite(
            AnalyzerFactory analyzerFactory,
            Session session,
            Statement statement,
            List<Expression> parameters,
            Map<NodeRef<Parameter>, Expression> parameterLookup,
            WarningCollector warnings,
            PlanOptimizersStatsCollector stats) {
        if (statement instanceof ExplainAnalyze explain && !explain.isVerbose()) {
            // Trino shows a connector's counts, which say what each layer removed, only when it is verbose.
            visit(statement, new Scope(session, Set.of(), Optional.empty()));
            return new ExplainAnalyze(explain.getLocation().orElseThrow(), explain.getStatement(), true);
        }
        if (statement instanceof CreateView view
                && view.getSecurity().equals(Optional.of(CreateView.Security.DEFINER))) {
            throw SemanticExceptions.semanticException(
                    StandardErrorCode.NOT_SUPPORTED,
                    view,
                    "A view runs with the rights of whoever queries it: leave out SECURITY DEFINER");
        }
        if (statement instanceof CreateView || statement instanceof CreateMaterializedView) {
            refuseInView(statement);
        }
        visit(statement, new Scope(session, Set.of(), Optional.empty()));
        return statement;
    }

    /** Trino stores a view's text as it was before any rewrite, and rewrites nothing when it reads the view. */
    private static void refuseInView(Node node) {
        if (node instanceof FunctionCall call && lacksText(call)) {
            throw needsText(call, "cannot be stored in a view. There");
        }
        if (node instanceof FunctionCall call && isTimeHistogram(call)) {
            throw SemanticExceptions.semanticException(
                    StandardErrorCode.INVALID_FUNCTION_ARGUMENT,
                    call,
                    "histogram(time, width) cannot be stored in a view. There, write %s(time, width)",
                    TimeFunctions.HISTOGRAM);
        }
        node.getChildren().forEach(ShortFormRewrite::refuseInView);
    }

    private static boolean lacksText(FunctionCall call) {
        return Objects.equals(
                TextFunctions.SEARCHES.get(call.getName().toString()),
                call.getArguments().size());
    }

    /** With one argument it is Trino's aggregate. */
    private static boolean isTimeHistogram(FunctionCall call) {
        return call.getName().toString().equals("histogram")
                && call.getArguments().size() > 1;
    }

    private static TrinoException needsText(FunctionCall call, String reason) {
        return SemanticExceptions.semanticException(
                StandardErrorCode.INVALID_FUNCTION_ARGUMENT,
                call,
                "%1$s('…') %2$s, name the text to search: %1$s(alias._text, '…')",
                call.getName(),
                reason);
    }

    private void visit(Node node, Scope outer) {
        Scope scope = switch (node) {
            case Query query -> visitWith(query, outer.from(Optional.empty()));
            case QuerySpecification select -> outer.from(select.getFrom());
            case Delete delete -> outer.from(Optional.of(delete.getTable()));
            default -> outer;
        };
        if (node instanceof FunctionCall call && lacksText(call)) {
            addTextArgument(call, scope);
        } else if (node instanceof FunctionCall call && isTimeHistogram(call)) {
            set(call, "name", QualifiedName.of(TimeFunctions.HISTOGRAM));
        }
        for (Node child : node.getChildren()) {
            if (!(child instanceof With)) {
                visit(child, scope);
            }
        }
    }

    private Scope visitWith(Query query, Scope outer) {
        Scope scope = outer;
        for (WithQuery named : query.getWith().map(With::getQueries).orElse(List.of())) {
            visit(named, query.getWith().orElseThrow().isRecursive() ? scope.with(named) : scope);
            scope = scope.with(named);
        }
        return scope;
    }

    private void addTextArgument(FunctionCall call, Scope scope) {
        QualifiedName stream = scope.from()
                .flatMap(relation -> streamName(relation, scope))
                .orElseThrow(() -> needsText(
                        call, "needs exactly one stream in the FROM of its own SELECT. With a join, subquery or view"));
        NodeLocation location = call.getLocation().orElseThrow();
        Expression text = new DereferenceExpression(
                location, DereferenceExpression.from(stream), new Identifier(location, OwnColumns.TEXT, true));
        set(
                call,
                "arguments",
                Stream.concat(
                                Stream.of(new CallArgument(location, Optional.empty(), text)),
                                call.getArguments().stream())
                        .toList());
    }

    /** The name by which the SELECT refers to the relation, if that is a stream with all its columns. */
    private Optional<QualifiedName> streamName(Relation relation, Scope scope) {
        return switch (relation) {
            case SampledRelation sampled -> streamName(sampled.getRelation(), scope);
            case AliasedRelation aliased
            when aliased.getColumnNames() == null ->
                streamName(aliased.getRelation(), scope).map(_ -> QualifiedName.of(List.of(aliased.getAlias())));
            case Table table when isStream(table, scope) -> Optional.of(table.getName());
            default -> Optional.empty();
        };
    }

    private boolean isStream(Table table, Scope scope) {
        if (table.getName().getPrefix().isEmpty()
                && scope.withNames().contains(table.getName().getSuffix())) {
            return false;
        }
        QualifiedObjectName name = MetadataUtil.createQualifiedObjectName(scope.session(), table, table.getName());
        return metadata.listCatalogs(scope.session()).stream()
                        .filter(catalog -> catalog.catalogName().equals(name.catalogName()))
                        .anyMatch(
                                catalog -> catalog.connectorName().toString().equals(OpenObservePlugin.CONNECTOR_NAME))
                && !name.schemaName().equals("information_schema")
                && !metadata.isView(scope.session(), name);
    }

    /**
     * Trino can walk any statement but copy only expressions, and a copy of our own would have to know every kind of
     * node. Each query parses its own tree, so the one call is changed in place.
     */
    private static void set(FunctionCall call, String name, Object value) {
        try {
            Field field = FunctionCall.class.getDeclaredField(name);
            field.setAccessible(true);
            field.set(call, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Trino's FunctionCall has changed", e);
        }
    }
}
