package io.o2lake.bench.store;

import static io.o2lake.bench.suite.Query.Shape.COUNT;
import static io.o2lake.bench.suite.Query.Shape.NEWEST;
import static io.o2lake.bench.suite.Query.Shape.PERCENTILE_BY_SERVICE;
import static io.o2lake.bench.suite.Query.Shape.PER_MINUTE;
import static io.o2lake.bench.suite.Query.Shape.TOP_PODS;
import static java.time.ZoneOffset.UTC;

import io.o2lake.bench.suite.Condition;
import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The suite in SQL, on a table {@code logs} with flattened columns. */
enum SqlDialect {
    TRINO("approx_percentile", " UTC") {
        @Override
        String hasToken(String word) {
            return "match_all('%s')".formatted(word);
        }

        @Override
        String hasPrefix(String start) {
            return hasToken(start + "*");
        }

        @Override
        Instant time(ResultSet row) throws SQLException {
            return row.getObject("_timestamp", ZonedDateTime.class).toInstant();
        }
    },

    /** The cheap substring test spares most rows the regular expression. Times have no zone, which is faster. */
    DUCKDB("approx_quantile", "") {
        @Override
        String hasToken(String word) {
            return "contains(message, '%1$s') AND regexp_matches(message, '\\b%1$s\\b')".formatted(word);
        }

        @Override
        String hasPrefix(String start) {
            return "contains(message, '%1$s') AND regexp_matches(message, '\\b%1$s')".formatted(start);
        }

        @Override
        Instant time(ResultSet row) throws SQLException {
            return row.getObject("_timestamp", LocalDateTime.class).toInstant(UTC);
        }
    };

    static final String TABLE = "logs";

    private static final DateTimeFormatter TIME_LITERAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(UTC);

    private final String percentileFunction;
    private final String zoneSuffix;

    SqlDialect(String percentileFunction, String zoneSuffix) {
        this.percentileFunction = percentileFunction;
        this.zoneSuffix = zoneSuffix;
    }

    abstract String hasToken(String word);

    abstract String hasPrefix(String start);

    abstract Instant time(ResultSet row) throws SQLException;

    List<Row> answer(Connection connection, Query query) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql(query))) {
            while (results.next()) {
                boolean isServiceWithoutDurations =
                        query.shape() == Query.Shape.PERCENTILE_BY_SERVICE && results.getObject(2) == null;
                if (!isServiceWithoutDurations) {
                    rows.add(read(query, results));
                }
            }
        }
        return rows;
    }

    private String sql(Query query) {
        return sql(query, "_timestamp >= %s AND _timestamp < %s".formatted(literal(query.from()), literal(query.to())));
    }

    /** With another condition in place of the time range. */
    String sql(Query query, String range) {
        StringJoiner source = new StringJoiner(" AND ", "FROM " + TABLE + " WHERE ", "").add(range);
        query.conditions().forEach(condition -> source.add(predicate(condition)));
        return switch (query.shape()) {
            case COUNT -> "SELECT count(*) " + source;
            case NEWEST -> "SELECT * %s ORDER BY _timestamp DESC LIMIT %s".formatted(source, Query.NEWEST_LIMIT);
            case PER_MINUTE ->
                "SELECT date_trunc('minute', _timestamp) AS _timestamp, count(*) %s GROUP BY 1 ORDER BY 1"
                        .formatted(source);
            case TOP_PODS ->
                "SELECT kubernetes_pod_name, count(*) %s GROUP BY 1 ORDER BY 2 DESC LIMIT %s"
                        .formatted(source, Query.TOP_LIMIT);
            case PERCENTILE_BY_SERVICE ->
                "SELECT service, %s(duration_ms, %s) %s GROUP BY 1"
                        .formatted(percentileFunction, Query.QUANTILE, source);
        };
    }

    private String literal(Instant time) {
        return "TIMESTAMP '%s%s'".formatted(TIME_LITERAL.format(time), zoneSuffix);
    }

    private String predicate(Condition condition) {
        return switch (condition) {
            case Condition.Token(String word) -> hasToken(word);
            case Condition.Prefix(String start) -> hasPrefix(start);
            case Condition.Substring(String text) -> "message LIKE '%" + text + "%'";
            case Condition.Level(String level) -> "level = '%s'".formatted(level);
            case Condition.FromService(String name) -> "service = '%s'".formatted(name);
            case Condition.FromPod(String name) -> "kubernetes_pod_name = '%s'".formatted(name);
            case Condition.SlowerThan(int millis) -> "duration_ms > " + millis;
            case Condition.TraceId(String id) -> "trace_id = '%s'".formatted(id);
        };
    }

    private Row read(Query query, ResultSet row) throws SQLException {
        return switch (query.shape()) {
            case COUNT -> Row.count(row.getLong(1));
            case NEWEST -> Row.record(time(row), row.getString("kubernetes_pod_name"), row.getString("message"));
            case PER_MINUTE -> Row.minute(time(row), row.getLong(2));
            case TOP_PODS, PERCENTILE_BY_SERVICE -> new Row(row.getString(1), row.getDouble(2));
        };
    }
}
