package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.metrics.MetricColumn;
import io.o2lake.connector.metrics.MetricHandle;
import io.o2lake.connector.metrics.MetricTable;
import io.o2lake.connector.metrics.PromqlTable;
import io.o2lake.lake.Lake;
import io.o2lake.metrics.MetricsSnapshot;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Schemas are organizations and tables are streams. One instance serves one transaction. */
final class LakeMetadata implements PushdownMetadata, ViewMetadata, WriteMetadata {

    private final String catalogName;
    private final Lake lake;
    private final Catalog catalog;
    private final Streams streams;
    private final ScanPlans plans;
    private final Function<String, Principal> principals;
    private final EngineAccess engine;
    private final Writes writes;
    private final int nodeCount;
    // A query that names a stream twice sees one snapshot; the transaction's next query sees a new one.
    private final Map<SchemaTableName, Optional<Snapshot>> snapshots = new ConcurrentHashMap<>();

    private final Map<String, MetricsSnapshot> samples = new ConcurrentHashMap<>();
    private final Map<SchemaTableName, ConnectorViewDefinition> queriedViews = new ConcurrentHashMap<>();

    LakeMetadata(
            String catalogName,
            Lake lake,
            Function<String, Principal> principals,
            EngineAccess engine,
            Writes writes,
            int nodeCount) {
        this.engine = engine;
        this.writes = writes;
        this.catalogName = catalogName;
        this.lake = lake;
        this.principals = principals;
        this.catalog = lake.catalog();
        this.streams = catalog.streams();
        this.plans = new ScanPlans(lake);
        this.nodeCount = nodeCount;
    }

    @Override
    public Lake lake() {
        return lake;
    }

    @Override
    public String catalogName() {
        return catalogName;
    }

    @Override
    public Principal principal(ConnectorSession session) {
        return principals.apply(session.getUser());
    }

    @Override
    public Optional<Snapshot> snapshot(SchemaTableName name) {
        return snapshots.computeIfAbsent(
                name, _ -> coded(() -> streams.snapshot(name.getSchemaName(), name.getTableName())));
    }

    @Override
    public Writes writes() {
        return writes;
    }

    @Override
    public ScanPlans plans() {
        return plans;
    }

    @Override
    public int nodeCount() {
        return nodeCount;
    }

    @Override
    public EngineAccess engine() {
        return engine;
    }

    @Override
    public Map<SchemaTableName, ConnectorViewDefinition> queriedViews() {
        return queriedViews;
    }

    /** The query's one snapshot of an organization's metrics. */
    MetricsSnapshot samples(String org) {
        return samples.computeIfAbsent(
                org,
                _ -> coded(() -> {
                    if (!streams.organizations().contains(org)) {
                        throw new SchemaNotFoundException(StreamType.METRICS.schemaOf(org));
                    }
                    return MetricsSnapshot.take(catalog, org);
                }));
    }

    ConnectorSplitSource splits(ConnectorSession session, ConnectorTableHandle handle) {
        if (handle instanceof MetricHandle metrics) {
            return new FixedSplitSource(coded(() -> metrics.splits(catalog)));
        }
        LakeTable table = (LakeTable) handle;
        return new LakeSplitSource(
                table.erasing()
                        ? table.at(writes.erasure(session, table.snapshot()).snapshot())
                        : table,
                plans,
                nodeCount);
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        snapshots.clear();
        samples.clear();
        queriedViews.clear();
        plans.clear();
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session) {
        return coded(streams::organizations).stream()
                .flatMap(org -> Stream.of(StreamType.values()).map(type -> type.schemaOf(org)))
                .filter(principal(session)::mayReadSchema)
                .toList();
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        Stream<SchemaTableName> tables = schemas(session, schema)
                .flatMap(name -> coded(() -> streams.names(name)).stream())
                .filter(name -> !name.holdsSamples())
                .map(LakeMetadata::tableName)
                .filter(name -> sees(session, name));
        return Stream.concat(tables, listViews(session, schema).stream())
                .distinct()
                .toList();
    }

    @Override
    public Iterator<RelationCommentMetadata> streamRelationComments(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> relationFilter) {
        Map<SchemaTableName, ConnectorViewDefinition> views = getViews(session, schema);
        return relationFilter.apply(Set.copyOf(listTables(session, schema))).stream()
                .map(name -> RelationCommentMetadata.forRelation(
                        name, Optional.ofNullable(views.get(name)).flatMap(ConnectorViewDefinition::getComment)))
                .iterator();
    }

    private static SchemaTableName tableName(StreamName stream) {
        return new SchemaTableName(stream.schema(), stream.name());
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> relationFilter) {
        Map<SchemaTableName, StreamSchema> tables = Maps.uniqueIndex(
                schemas(session, schema)
                        .flatMap(name -> coded(() -> streams.list(name)).stream())
                        .filter(stream -> !stream.name().holdsSamples() && sees(session, tableName(stream.name())))
                        .iterator(),
                stream -> tableName(stream.name()));
        Map<SchemaTableName, ConnectorViewDefinition> views = getViews(session, schema);
        return relationFilter.apply(Sets.union(tables.keySet(), views.keySet())).stream()
                .map(name -> tables.containsKey(name)
                        ? RelationColumnsMetadata.forTable(name, columns(tables.get(name)))
                        : RelationColumnsMetadata.forView(
                                name, requireNonNull(views.get(name)).getColumns()))
                .iterator();
    }

    private static List<ColumnMetadata> columns(StreamSchema schema) {
        return schema.name().type() == StreamType.METRICS ? MetricTable.columnsOf(schema) : LakeTable.columnsOf(schema);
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
        if (!sees(session, name)) {
            return null;
        }
        return snapshot(name)
                .filter(found -> !found.schema().name().holdsSamples())
                .map(this::handle)
                .orElse(null);
    }

    private ConnectorTableHandle handle(Snapshot snapshot) {
        StreamName name = snapshot.schema().name();
        return name.type() == StreamType.METRICS
                ? new MetricTable(samples(name.org()), snapshot.schema())
                : new LakeTable(snapshot);
    }

    @Override
    public Optional<TableFunctionApplicationResult<ConnectorTableHandle>> applyTableFunction(
            ConnectorSession session, ConnectorTableFunctionHandle function) {
        return Optional.of(((PromqlTable) function).asTable());
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        return ((ScannedTable) table).metadata();
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        return ((ScannedTable) table).columnHandles();
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return column instanceof MetricColumn own ? own.metadata() : LakeColumn.metadata((LakeColumn) column);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        if (name.getTableName().equals(ErasuresTable.NAME)) {
            return ErasuresTable.find(catalog, name, principal(session));
        }
        return sees(session, name) ? FileTables.find(catalog, name) : Optional.empty();
    }
}
