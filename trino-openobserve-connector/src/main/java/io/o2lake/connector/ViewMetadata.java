package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;
import static java.util.stream.Collectors.joining;

import io.airlift.json.JsonCodec;
import io.o2lake.catalog.Json;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.access.Right;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import io.trino.spi.type.TypeId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Views, which always run with the rights of whoever queries them. So none shows anybody a stream that is closed to
 * them, and none stops working when its creator's account is removed.
 */
interface ViewMetadata extends MetadataPart {
    JsonCodec<ConnectorViewDefinition> CODEC = Json.compact().jsonCodec(ConnectorViewDefinition.class);

    /** Stands for the lake's own catalog, which each Trino may name in its own way. */
    String OWN_CATALOG = "";

    /** A star in an outermost select list, or what may stand for one, as Trino formats a view's query. */
    Pattern ALL_COLUMNS = Pattern.compile("(?m)^(SELECT( DISTINCT)? |  |, )(\\S.*\\.)?\\*$|^TABLE |\\A\\(");

    EngineAccess engine();

    /** The stored views that the query has named so far. */
    Map<SchemaTableName, ConnectorViewDefinition> queriedViews();

    @Override
    default List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema) {
        return List.copyOf(getViews(session, schema).keySet());
    }

    @Override
    default Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schema) {
        Map<SchemaTableName, ConnectorViewDefinition> views = new HashMap<>();
        schemas(session, schema).forEach(each -> {
            BuiltInViews.of(this, session, each)
                    .forEach((name, view) -> views.put(new SchemaTableName(each, name), view));
            coded(() -> lake().catalog().views().list(each))
                    .forEach((name, stored) -> views.put(new SchemaTableName(each, name), decode(stored)));
        });
        views.keySet().removeIf(name -> !sees(session, name));
        return views;
    }

    @Override
    default Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name) {
        // Trino asks this of every table, and the snapshot is read anyway.
        if (!sees(session, name) || snapshot(name).isPresent()) {
            return Optional.empty();
        }
        return coded(() -> lake().catalog().views().find(name.getSchemaName(), name.getTableName()))
                .map(stored -> withCurrentTypes(session, name, decode(stored)))
                .or(() -> Optional.ofNullable(
                        BuiltInViews.of(this, session, name.getSchemaName()).get(name.getTableName())));
    }

    /** Trino would cast a widened column back to the type that the view has stored, which rounds, or else fail. */
    private ConnectorViewDefinition withCurrentTypes(
            ConnectorSession session, SchemaTableName name, ConnectorViewDefinition stored) {
        // Put there first, so that a view that leads back to itself is analyzed once.
        ConnectorViewDefinition known = queriedViews().putIfAbsent(name, stored);
        if (known != null) {
            return known;
        }
        Map<String, TypeId> types = engine().columnTypes(session, stored);
        List<ViewColumn> columns = stored.getColumns().stream()
                .map(column -> new ViewColumn(
                        column.getName(),
                        types.getOrDefault(column.getName().toLowerCase(Locale.ENGLISH), column.getType()),
                        column.getComment()))
                .toList();
        ConnectorViewDefinition current =
                copy(stored, stored.getOriginalSql(), stored.getCatalog(), columns, stored.getComment());
        queriedViews().put(name, current);
        return current;
    }

    @Override
    default void createView(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorViewDefinition view,
            Map<String, Object> properties,
            boolean replace) {
        store(
                session,
                name,
                copy(view, withColumnsNamed(view), view.getCatalog(), view.getColumns(), view.getComment()),
                replace);
    }

    /** Streams gain columns all the time, and Trino fails a view whose query gives more than it did at first. */
    private static String withColumnsNamed(ConnectorViewDefinition view) {
        String names = view.getColumns().stream()
                .map(column -> '"' + column.getName().replace("\"", "\"\"") + '"')
                .collect(joining(", "));
        return ALL_COLUMNS.matcher(view.getOriginalSql()).find()
                ? "SELECT %s FROM (\n%s\n)".formatted(names, view.getOriginalSql())
                : view.getOriginalSql();
    }

    private void store(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view, boolean replace) {
        StreamName target = creatable(session, name);
        String stored = CODEC.toJson(moved(view, catalogName(), OWN_CATALOG));
        if (!coded(() -> lake().catalog().views().create(target, stored, replace))) {
            throw taken(name);
        }
    }

    @Override
    default void renameView(ConnectorSession session, SchemaTableName name, SchemaTableName newName) {
        StreamName source = permitted(session, Right.EDIT, name);
        StreamName target = creatable(session, newName);
        if (!coded(() -> lake().catalog().views().rename(source, target))) {
            throw getView(session, newName).isPresent() || snapshot(newName).isPresent()
                    ? taken(newName)
                    : new ViewNotFoundException(name);
        }
    }

    @Override
    default void dropView(ConnectorSession session, SchemaTableName name) {
        StreamName view = permitted(session, Right.EDIT, name);
        if (!coded(() -> lake().catalog().views().drop(view))) {
            throw new ViewNotFoundException(name);
        }
    }

    /** Stores the types that its columns have now. */
    @Override
    default void refreshView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view) {
        store(session, name, view, true);
    }

    @Override
    default void setViewComment(ConnectorSession session, SchemaTableName name, Optional<String> comment) {
        ConnectorViewDefinition view = getView(session, name).orElseThrow(() -> new ViewNotFoundException(name));
        refreshView(session, name, copy(view, view.getOriginalSql(), view.getCatalog(), view.getColumns(), comment));
    }

    @Override
    default void setViewColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        ConnectorViewDefinition view = getView(session, name).orElseThrow(() -> new ViewNotFoundException(name));
        List<ViewColumn> columns = view.getColumns().stream()
                .map(each -> each.getName().equals(column) ? new ViewColumn(column, each.getType(), comment) : each)
                .toList();
        refreshView(session, name, copy(view, view.getOriginalSql(), view.getCatalog(), columns, view.getComment()));
    }

    private static TrinoException taken(SchemaTableName name) {
        return new TrinoException(
                StandardErrorCode.ALREADY_EXISTS, "A stream or view is named %s already".formatted(name));
    }

    private ConnectorViewDefinition decode(String stored) {
        return moved(CODEC.fromJson(stored), OWN_CATALOG, catalogName());
    }

    private static ConnectorViewDefinition moved(ConnectorViewDefinition view, String catalog, String newCatalog) {
        return copy(
                view,
                view.getOriginalSql(),
                view.getCatalog().map(name -> name.equals(catalog) ? newCatalog : name),
                view.getColumns(),
                view.getComment());
    }

    private static ConnectorViewDefinition copy(
            ConnectorViewDefinition view,
            String sql,
            Optional<String> catalog,
            List<ViewColumn> columns,
            Optional<String> comment) {
        return new ConnectorViewDefinition(
                sql, catalog, view.getSchema(), columns, comment, Optional.empty(), true, view.getPath());
    }
}
