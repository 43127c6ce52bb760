package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.lake.scan.Filter;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Schemas are organizations and tables are streams. One instance serves one transaction. */
final class LakeMetadata implements ConnectorMetadata {
    private final Streams streams;
    // A query that names a stream twice sees one snapshot; the transaction's next query sees a new one.
    private final Map<SchemaTableName, Optional<Snapshot>> snapshots = new ConcurrentHashMap<>();

    LakeMetadata(Streams streams) {
        this.streams = streams;
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        snapshots.clear();
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session) {
        return coded(streams::organizations);
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        return organizations(session, schema)
                .flatMap(org -> coded(() -> streams.names(org)).stream())
                .map(LakeMetadata::tableName)
                .toList();
    }

    private Stream<String> organizations(ConnectorSession session, Optional<String> schema) {
        return schema.map(Stream::of).orElseGet(() -> listSchemaNames(session).stream());
    }

    private static SchemaTableName tableName(StreamName stream) {
        return new SchemaTableName(stream.org(), stream.name());
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> relationFilter) {
        Map<SchemaTableName, StreamSchema> tables = Maps.uniqueIndex(
                organizations(session, schema)
                        .flatMap(org -> coded(() -> streams.list(org)).stream())
                        .iterator(),
                stream -> tableName(stream.name()));
        return relationFilter.apply(tables.keySet()).stream()
                .map(name -> RelationColumnsMetadata.forTable(name, columns(requireNonNull(tables.get(name)))))
                .iterator();
    }

    private static List<ColumnMetadata> columns(StreamSchema schema) {
        return LakeColumn.of(schema).stream().map(LakeColumn::metadata).toList();
    }

    @Override
    public @Nullable ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> startVersion,
            Optional<ConnectorTableVersion> endVersion) {
        if (startVersion.isPresent() || endVersion.isPresent()) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED, "This connector does not support versioned tables");
        }
        return snapshots
                .computeIfAbsent(name, _ -> coded(() -> streams.snapshot(name.getSchemaName(), name.getTableName())))
                .map(LakeTable::new)
                .orElse(null);
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        StreamSchema schema = ((LakeTable) table).snapshot().schema();
        return new ConnectorTableMetadata(tableName(schema.name()), columns(schema));
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        return ImmutableMap.copyOf(Maps.uniqueIndex(
                LakeColumn.of(((LakeTable) table).snapshot().schema()),
                handle -> handle.column().name()));
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return ((LakeColumn) column).metadata();
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        LakeTable table = (LakeTable) handle;
        if (table.counted()) {
            return Optional.empty();
        }
        FilterTranslator translator = new FilterTranslator(constraint.getAssignments());
        List<Filter> enforced = new ArrayList<>();
        List<ConnectorExpression> remaining = new ArrayList<>();
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
            translator.translate(conjunct, false).ifPresentOrElse(enforced::add, () -> remaining.add(conjunct));
        }
        if (enforced.isEmpty() && constraint.getSummary().isAll()) {
            return Optional.empty();
        }
        TupleDomain<ColumnHandle> domains = constraint
                .getSummary()
                .transformDomains(
                        (column, domain) -> ((LakeColumn) column).holdsTime() ? Timestamps.toMicros(domain) : domain);
        LakeTable filtered = table.filtered(domains, enforced);
        return filtered.equals(table)
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        filtered, TupleDomain.all(), ConnectorExpressions.and(remaining), false));
    }

    /**
     * Counts in one split when the catalog has most of the answer. Under any filter but time it would have to read
     * every file, which is better spread over many splits.
     */
    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        LakeTable table = (LakeTable) handle;
        boolean onlyTime = table.conditions().operands().isEmpty()
                && table.domains()
                        .filter((column, _) -> !((LakeColumn) column).holdsTime())
                        .isAll();
        if (table.counted()
                || !onlyTime
                || !groupingSets.equals(List.of(List.of()))
                || aggregates.size() != 1
                || !isCountAll(aggregates.getFirst())) {
            return Optional.empty();
        }
        return Optional.of(new AggregationApplicationResult<>(
                table.counting(),
                List.of(new Variable("count", BigintType.BIGINT)),
                List.of(new Assignment("count", LakeColumn.COUNT, BigintType.BIGINT)),
                Map.of(),
                false));
    }

    private static boolean isCountAll(AggregateFunction aggregate) {
        return aggregate.getFunctionName().equals("count")
                && aggregate.getArguments().isEmpty()
                && aggregate.getFilter().isEmpty();
    }
}
