package io.o2lake.connector;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.o2lake.format.column.OwnColumns;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.type.TypeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What is derived from spans. A row's {@code _timestamp} is a minute, and a condition on it limits every scan. */
enum SpanView {
    SERVICE_CALLS(
            "One row for each call between two services, or to a database, queue or other peer",
            Queries.CALLS,
            "trace_id varchar, client varchar, client_type varchar, server varchar, server_type varchar, failed boolean, duration bigint"),
    SERVICE_GRAPH(
            "Calls, errors and latency for each minute and edge of the service graph",
            Queries.summary("client, client_type, server, server_type", "failed", "(" + Queries.CALLS + ")"),
            "client varchar, client_type varchar, server varchar, server_type varchar, " + Queries.SUMMARY_COLUMNS),
    SERVICE_OPERATIONS(
            "Rate, errors and duration for each minute, service and operation",
            Queries.summary(
                    "service_name, operation_name, span_kind",
                    "span_status = 'ERROR'",
                    "(SELECT minute AS _timestamp, * FROM spans)"),
            "service_name varchar, operation_name varchar, span_kind varchar, " + Queries.SUMMARY_COLUMNS);

    private static final class Queries {
        static final String SPANS = """
                SELECT date_trunc('minute', _timestamp) AS minute, trace_id, span_id, reference_parent_span_id AS parent_id,
                       service_name, operation_name, span_kind, span_status, duration,
                       infer_service_name AS peer, coalesce(infer_service_type, '') AS peer_type
                FROM\s""";

        // Trino carries a condition across a join only through an equality. So the minute is a key of the join, and
        // each
        // child also stands in the minute before and after its own.
        static final String CALLS = """
                WITH children AS (SELECT * FROM spans WHERE parent_id IS NOT NULL AND NOT (span_kind = '5' AND peer_type = 'queue')),
                nearby AS (
                    SELECT minute AS parent_minute, * FROM children
                    UNION ALL SELECT minute - INTERVAL '1' MINUTE, * FROM children
                    UNION ALL SELECT minute + INTERVAL '1' MINUTE, * FROM children),
                parents AS (SELECT *, span_kind <> '5' AND peer_type = 'queue' AS enqueues FROM spans)
                SELECT p.minute AS _timestamp, p.trace_id,
                       if(p.enqueues, p.peer, p.service_name) AS client,
                       CAST(if(p.enqueues, 'queue', 'service') AS varchar) AS client_type,
                       coalesce(c.service_name, p.peer) AS server,
                       if(c.service_name IS NULL, p.peer_type, 'service') AS server_type,
                       coalesce(c.span_status = 'ERROR', false) OR (p.span_kind IN ('3', '4') AND NOT p.enqueues AND p.span_status = 'ERROR') AS failed,
                       if(c.service_name IS NULL OR (p.span_kind = '3' AND NOT p.enqueues), p.duration, c.duration) AS duration
                FROM parents p LEFT JOIN nearby c ON c.parent_minute = p.minute AND c.trace_id = p.trace_id AND c.parent_id = p.span_id
                WHERE CASE WHEN c.service_name IS NULL THEN p.peer_type NOT IN ('', 'queue')
                           ELSE c.service_name <> p.service_name OR (p.span_kind IN ('3', '4') AND c.span_kind IN ('2', '5')) END
                UNION ALL
                SELECT minute, trace_id,
                       if(span_kind = '5', peer, service_name), if(span_kind = '5', 'queue', 'service'),
                       if(span_kind = '5', service_name, peer), if(span_kind = '5', 'service', 'queue'),
                       span_status = 'ERROR', duration
                FROM spans WHERE peer_type = 'queue'
                """;

        static final String SUMMARY_COLUMNS =
                "calls bigint, errors bigint, calls_per_second double, avg_duration double, p50_duration bigint, p95_duration bigint, p99_duration bigint, max_duration bigint";

        static String summary(String keys, String failed, String source) {
            return """
                    SELECT _timestamp, %s, count(*) AS calls, count_if(%s) AS errors, count(*) / 60e0 AS calls_per_second,
                           avg(duration) AS avg_duration, approx_percentile(duration, 0.5) AS p50_duration,
                           approx_percentile(duration, 0.95) AS p95_duration, approx_percentile(duration, 0.99) AS p99_duration,
                           max(duration) AS max_duration
                    FROM %s
                    GROUP BY _timestamp, %s
                    """.formatted(keys, failed, source, keys);
        }
    }

    private final String comment;
    private final String query;
    private final String columns;

    SpanView(String comment, String query, String columns) {
        this.comment = comment;
        this.query = query;
        this.columns = columns;
    }

    /** The view of some streams together. */
    ConnectorViewDefinition over(String catalog, String schema, List<String> streams) {
        // With its schema, a stream's name cannot be taken for one of the query's own.
        String spans = streams.stream()
                .map(stream -> "%s\"%s\".\"%s\"".formatted(Queries.SPANS, schema, stream))
                .collect(joining("\nUNION ALL\n"));
        List<ViewColumn> described = new ArrayList<>();
        described.add(new ViewColumn(
                OwnColumns.TIMESTAMP, LakeColumn.Time.TIMESTAMP.type().getTypeId(), Optional.empty()));
        Splitter.on(", ")
                .withKeyValueSeparator(' ')
                .split(columns)
                .forEach((name, type) -> described.add(new ViewColumn(name, TypeId.of(type), Optional.empty())));
        return new ConnectorViewDefinition(
                "WITH spans AS (%s) SELECT * FROM (%s)".formatted(spans, query),
                Optional.of(catalog),
                Optional.of(schema),
                described,
                Optional.of(comment),
                Optional.empty(),
                true,
                List.of());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
