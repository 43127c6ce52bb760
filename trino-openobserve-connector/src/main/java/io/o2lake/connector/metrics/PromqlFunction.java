package io.o2lake.connector.metrics;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.metrics.MetricsSnapshot;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.syntax.Durations;
import io.o2lake.promql.syntax.Parser;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** {@code TABLE(promql(query, start, end, step[, organization]))}. */
public final class PromqlFunction extends AbstractConnectorTableFunction {
    public static final String SCHEMA = "system";
    public static final String NAME = "promql";
    private static final String QUERY = "QUERY";
    private static final String START = "START";
    private static final String END = "END";
    private static final String STEP = "STEP";
    private static final String ORGANIZATION = "ORGANIZATION";

    private final Function<String, Principal> principals;
    private final BiFunction<ConnectorTransactionHandle, String, MetricsSnapshot> snapshots;

    /** {@code snapshots} gives a query's one snapshot of an organization, and refuses one that does not exist. */
    public PromqlFunction(
            Function<String, Principal> principals,
            BiFunction<ConnectorTransactionHandle, String, MetricsSnapshot> snapshots) {
        super(
                SCHEMA,
                NAME,
                List.of(
                        argument(QUERY, VarcharType.VARCHAR).build(),
                        argument(START, MetricColumn.TIME.type()).build(),
                        argument(END, MetricColumn.TIME.type()).build(),
                        argument(STEP, VarcharType.VARCHAR).build(),
                        argument(ORGANIZATION, VarcharType.VARCHAR)
                                .defaultValue(Slices.EMPTY_SLICE)
                                .build()),
                new ReturnTypeSpecification.DescribedTable(Descriptor.descriptor(
                        MetricColumn.OF_RESULTS.stream().map(MetricColumn::name).toList(),
                        MetricColumn.OF_RESULTS.stream().map(MetricColumn::type).toList())),
                "Evaluates PromQL at each step from start to end");
        this.principals = principals;
        this.snapshots = snapshots;
    }

    private static ScalarArgumentSpecification.Builder argument(String name, Type type) {
        return ScalarArgumentSpecification.builder().name(name).type(type);
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl access) {
        String query = text(arguments, QUERY);
        long start = millis(arguments, START);
        long end = millis(arguments, END);
        long step = Durations.parse(text(arguments, STEP).strip()).orElse(0);
        check(step > 0, "The step must be a duration such as '30s' or '5m'");
        check(start <= end, "The end must not be before the start");
        check((end - start) / step < PromqlTable.MAX_STEPS, "The range has more than the limit of 1,000,000 steps");
        try {
            Parser.parse(query);
        } catch (QueryException e) {
            throw MetricPages.refusal(e);
        }
        String org = organization(
                principals.apply(session.getUser()),
                text(arguments, ORGANIZATION).toLowerCase(Locale.ROOT));
        return TableFunctionAnalysis.builder()
                .handle(new PromqlTable(snapshots.apply(transaction, org), session.getUser(), query, start, end, step))
                .build();
    }

    private static String organization(Principal reader, String named) {
        String org = named.isEmpty() ? reader.homeOrganization().orElse("") : named;
        check(!org.isEmpty(), "You belong to several organizations: name one in a fifth argument");
        if (!reader.may(Right.READ, org)) {
            throw new AccessDeniedException("%s may not read the organization %s".formatted(reader.name(), org));
        }
        return org;
    }

    private static String text(Map<String, Argument> arguments, String name) {
        return ((Slice) value(arguments, name)).toStringUtf8();
    }

    private static long millis(Map<String, Argument> arguments, String name) {
        return ((LongTimestampWithTimeZone) value(arguments, name)).getEpochMillis();
    }

    private static Object value(Map<String, Argument> arguments, String name) {
        Object value = ((ScalarArgument) requireNonNull(arguments.get(name))).getValue();
        check(value != null, "The %s must not be null".formatted(name.toLowerCase(Locale.ROOT)));
        return requireNonNull(value);
    }

    private static void check(boolean sound, String fault) {
        if (!sound) {
            throw new TrinoException(StandardErrorCode.INVALID_FUNCTION_ARGUMENT, fault);
        }
    }
}
