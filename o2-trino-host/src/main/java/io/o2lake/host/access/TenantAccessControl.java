package io.o2lake.host.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.connector.metrics.PromqlFunction;
import io.o2lake.host.OtherCatalogs;
import io.o2lake.host.TrinoHost;
import io.trino.SystemSessionProperties;
import io.trino.spi.QueryId;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.CatalogSchemaRoutineName;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.SchemaRoutineName;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.SchemaFunctionName;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.Identity;
import io.trino.spi.security.SystemAccessControl;
import io.trino.spi.security.SystemSecurityContext;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lets users read their organizations' streams and their own queries, and the root user all. In a lake, its connector decides who
 * changes what. Whatever is not named here Trino denies.
 */
final class TenantAccessControl implements SystemAccessControl {
    private static final String SYSTEM = "system";
    private static final String INFORMATION_SCHEMA = "information_schema";
    // Trino filters their rows through this class. The rest of system.runtime shows everyone's work.
    private static final Set<String> FILTERED_SYSTEM_SCHEMAS = Set.of("jdbc", "metadata");
    private static final SchemaTableName QUERIES = new SchemaTableName("runtime", "queries");
    private static final SchemaRoutineName KILL_QUERY = new SchemaRoutineName("runtime", "kill_query");
    // Others can take memory and threads from everyone else.
    private static final Set<String> HARMLESS_PROPERTIES = Set.of(
            SystemSessionProperties.QUERY_MAX_RUN_TIME,
            SystemSessionProperties.QUERY_MAX_EXECUTION_TIME,
            SystemSessionProperties.JOIN_DISTRIBUTION_TYPE,
            SystemSessionProperties.JOIN_REORDERING_STRATEGY);

    private final Directory directory;
    private final OtherCatalogs others;

    TenantAccessControl(Directory directory, OtherCatalogs others) {
        this.directory = directory;
        this.others = others;
    }

    private Principal principalIn(String catalog, SystemSecurityContext context) {
        return others.rights(catalog, principal(context.getIdentity()));
    }

    private Principal principal(Identity identity) {
        return directory.roster().principal(identity.getUser());
    }

    private boolean isRoot(Identity identity) {
        return principal(identity).isRoot();
    }

    /** A client may spell its user's name in another case. */
    private boolean isSame(Identity identity, String user) {
        return principal(identity)
                .name()
                .equals(directory.roster().principal(user).name());
    }

    private boolean controls(Identity identity, Identity queryOwner) {
        return isRoot(identity) || isSame(identity, queryOwner.getUser());
    }

    private boolean seesSchema(SystemSecurityContext context, String catalog, String schema) {
        return schema.equals(INFORMATION_SCHEMA)
                || catalog.equals(SYSTEM)
                || readsWhole(context, catalog)
                || principalIn(catalog, context).mayReadSchema(schema);
    }

    private boolean readsWhole(SystemSecurityContext context, String catalog) {
        return others.isReadWhole(catalog) && canAccessCatalog(context, catalog);
    }

    private boolean seesTable(SystemSecurityContext context, String catalog, SchemaTableName table) {
        Principal principal = principalIn(catalog, context);
        if (principal.isRoot()
                || readsWhole(context, catalog)
                || table.getSchemaName().equals(INFORMATION_SCHEMA)) {
            return true;
        }
        return catalog.equals(SYSTEM)
                ? FILTERED_SYSTEM_SCHEMAS.contains(table.getSchemaName()) || table.equals(QUERIES)
                : principal.mayReadTable(table.getSchemaName(), table.getTableName());
    }

    private void checkSchema(SystemSecurityContext context, CatalogSchemaName schema) {
        check(seesSchema(context, schema.getCatalogName(), schema.getSchemaName()), "Cannot access schema " + schema);
    }

    private void checkTable(SystemSecurityContext context, CatalogSchemaTableName table) {
        if (!seesTable(context, table.getCatalogName(), table.getSchemaTableName())) {
            AccessDeniedException.denySelectTable(table.toString());
        }
    }

    private void checkChange(SystemSecurityContext context, CatalogSchemaTableName table) {
        check(
                isRoot(context.getIdentity()) || table.getCatalogName().equals(TrinoHost.CATALOG),
                "Cannot change " + table);
    }

    private static void check(boolean allowed, String refusal) {
        if (!allowed) {
            throw new AccessDeniedException(refusal);
        }
    }

    /** Trino asks this of every request, and asks about impersonation whenever two names differ. */
    @Override
    @SuppressWarnings("deprecation")
    public void checkCanSetUser(Optional<java.security.Principal> principal, String userName) {}

    @Override
    public void checkCanImpersonateUser(Identity identity, String userName) {
        if (!isSame(identity, userName)) {
            AccessDeniedException.denyImpersonateUser(identity.getUser(), userName);
        }
    }

    @Override
    public void checkCanExecuteQuery(Identity identity, QueryId queryId) {
        check(principal(identity).mayQuery(), "Cannot execute query");
    }

    @Override
    public void checkCanViewQueryOwnedBy(Identity identity, Identity queryOwner) {
        check(controls(identity, queryOwner), "Cannot view query");
    }

    @Override
    public Collection<Identity> filterViewQueryOwnedBy(Identity identity, Collection<Identity> queryOwners) {
        return queryOwners.stream().filter(owner -> controls(identity, owner)).toList();
    }

    @Override
    public void checkCanKillQueryOwnedBy(Identity identity, Identity queryOwner) {
        check(controls(identity, queryOwner), "Cannot kill query");
    }

    @Override
    public void checkCanReadSystemInformation(Identity identity) {
        check(isRoot(identity), "Cannot read system information");
    }

    @Override
    public void checkCanWriteSystemInformation(Identity identity) {
        check(isRoot(identity), "Cannot write system information");
    }

    @Override
    public void checkCanSetSystemSessionProperty(Identity identity, QueryId queryId, String propertyName) {
        check(
                isRoot(identity) || HARMLESS_PROPERTIES.contains(propertyName),
                "Only the root user may set " + propertyName);
    }

    @Override
    public void checkCanSetCatalogSessionProperty(
            SystemSecurityContext context, String catalogName, String propertyName) {}

    @Override
    public boolean canAccessCatalog(SystemSecurityContext context, String catalogName) {
        return catalogName.equals(TrinoHost.CATALOG)
                || catalogName.equals(SYSTEM)
                || principalIn(catalogName, context).mayQuery();
    }

    @Override
    public Set<String> filterCatalogs(SystemSecurityContext context, Set<String> catalogs) {
        return catalogs.stream()
                .filter(catalog -> canAccessCatalog(context, catalog))
                .collect(toImmutableSet());
    }

    @Override
    public void checkCanShowSchemas(SystemSecurityContext context, String catalogName) {}

    @Override
    public Set<String> filterSchemas(SystemSecurityContext context, String catalogName, Set<String> schemaNames) {
        return schemaNames.stream()
                .filter(schema -> seesSchema(context, catalogName, schema))
                .collect(toImmutableSet());
    }

    @Override
    public void checkCanShowCreateSchema(SystemSecurityContext context, CatalogSchemaName schema) {
        checkSchema(context, schema);
    }

    @Override
    public void checkCanShowTables(SystemSecurityContext context, CatalogSchemaName schema) {
        checkSchema(context, schema);
    }

    @Override
    public Set<SchemaTableName> filterTables(
            SystemSecurityContext context, String catalogName, Set<SchemaTableName> tableNames) {
        return tableNames.stream()
                .filter(table -> seesTable(context, catalogName, table))
                .collect(toImmutableSet());
    }

    @Override
    public void checkCanShowCreateTable(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkTable(context, table);
    }

    @Override
    public void checkCanShowColumns(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkTable(context, table);
    }

    @Override
    public Map<SchemaTableName, Set<String>> filterColumns(
            SystemSecurityContext context, String catalogName, Map<SchemaTableName, Set<String>> tableColumns) {
        return ImmutableMap.copyOf(Maps.filterKeys(tableColumns, table -> seesTable(context, catalogName, table)));
    }

    @Override
    public void checkCanSelectFromColumns(
            SystemSecurityContext context, CatalogSchemaTableName table, Optional<String> branch, Set<String> columns) {
        checkTable(context, table);
    }

    @Override
    public void checkCanCreateTable(
            SystemSecurityContext context, CatalogSchemaTableName table, Map<String, Object> properties) {
        checkChange(context, table);
    }

    @Override
    public void checkCanDropTable(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanSetTableProperties(
            SystemSecurityContext context, CatalogSchemaTableName table, Map<String, Optional<Object>> properties) {
        checkChange(context, table);
    }

    @Override
    public void checkCanAddColumn(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanInsertIntoTable(
            SystemSecurityContext context, CatalogSchemaTableName table, Optional<String> branch) {
        checkChange(context, table);
    }

    @Override
    public void checkCanDeleteFromTable(
            SystemSecurityContext context, CatalogSchemaTableName table, Optional<String> branch) {
        checkChange(context, table);
    }

    @Override
    public void checkCanCreateView(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanRenameView(
            SystemSecurityContext context, CatalogSchemaTableName table, CatalogSchemaTableName newName) {
        checkChange(context, table);
    }

    @Override
    public void checkCanRefreshView(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanSetViewComment(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanSetColumnComment(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    @Override
    public void checkCanDropView(SystemSecurityContext context, CatalogSchemaTableName table) {
        checkChange(context, table);
    }

    /** The procedure itself asks whose query it is. */
    @Override
    public void checkCanExecuteProcedure(SystemSecurityContext context, CatalogSchemaRoutineName procedure) {
        check(
                procedure.getCatalogName().equals(SYSTEM)
                        && procedure.getSchemaRoutineName().equals(KILL_QUERY),
                "Cannot execute procedure " + procedure);
    }

    @Override
    public void checkCanShowFunctions(SystemSecurityContext context, CatalogSchemaName schema) {
        checkSchema(context, schema);
    }

    @Override
    public Set<SchemaFunctionName> filterFunctions(
            SystemSecurityContext context, String catalogName, Set<SchemaFunctionName> functionNames) {
        return functionNames.stream()
                .filter(function -> seesSchema(context, catalogName, function.schemaName()))
                .collect(toImmutableSet());
    }

    /** The function itself reads only what its caller may. */
    @Override
    public boolean canExecuteFunction(SystemSecurityContext context, CatalogSchemaRoutineName function) {
        return function.getSchemaRoutineName()
                .equals(new SchemaRoutineName(PromqlFunction.SCHEMA, PromqlFunction.NAME));
    }

    @Override
    public boolean canCreateViewWithExecuteFunction(SystemSecurityContext context, CatalogSchemaRoutineName function) {
        return canExecuteFunction(context, function);
    }
}
