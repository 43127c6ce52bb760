package io.o2lake.host;

import com.google.inject.Injector;
import io.o2lake.connector.EngineAccess;
import io.trino.FullConnectorSession;
import io.trino.Session;
import io.trino.dispatcher.DispatchManager;
import io.trino.execution.querystats.PlanOptimizersStatsCollector;
import io.trino.execution.warnings.WarningCollector;
import io.trino.server.BasicQueryInfo;
import io.trino.spi.QueryId;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.type.TypeId;
import io.trino.sql.analyzer.AnalyzerFactory;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.parser.SqlParser;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Answers the connector from the Trino in this process, which is asked for only once it runs a query. */
record HostedEngine(Supplier<Injector> trino) implements EngineAccess {
    @Override
    public String statement(String queryId) {
        BasicQueryInfo query = trino.get().getInstance(DispatchManager.class).getQueryInfo(QueryId.valueOf(queryId));
        return query.getPreparedQuery().map(prepared -> prepared + ";\n").orElse("") + query.getQuery();
    }

    @Override
    public Map<String, TypeId> columnTypes(ConnectorSession asker, ConnectorViewDefinition view) {
        Session session = ((FullConnectorSession) asker).getSession();
        Map<String, TypeId> types = new HashMap<>();
        try {
            trino.get()
                    .getInstance(AnalyzerFactory.class)
                    .createAnalyzer(
                            session.createViewSession(
                                    view.getCatalog(), view.getSchema(), session.getIdentity(), view.getPath()),
                            List.of(),
                            Map.of(),
                            WarningCollector.NOOP,
                            PlanOptimizersStatsCollector.createPlanOptimizersStatsCollector())
                    .analyze(trino.get().getInstance(SqlParser.class).createStatement(view.getOriginalSql()))
                    .getOutputDescriptor()
                    .getVisibleFields()
                    .forEach(field -> field.getName()
                            .ifPresent(name -> types.put(
                                    name.toLowerCase(Locale.ENGLISH),
                                    field.getType().getTypeId())));
        } catch (TrinoException | ParsingException _) {
            // A query of the view meets the same failure and reports it, and DROP VIEW must go on.
        }
        return types;
    }
}
