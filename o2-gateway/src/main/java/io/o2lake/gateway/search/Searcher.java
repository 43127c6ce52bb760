package io.o2lake.gateway.search;

import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamType;
import io.o2lake.catalog.Streams;
import io.o2lake.gateway.dialect.Columns;
import io.o2lake.gateway.dialect.Selects;
import io.o2lake.gateway.sql.SqlClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.statement.select.Select;

/** One caller's way to the streams of one type. */
record Searcher(Streams streams, SqlClient client, SqlClient.Session session, String org, StreamType type) {
    /** It changes the query's tree. */
    Search search(Select query, SearchRequest request) {
        Map<StreamName, Optional<Columns>> tables = new HashMap<>();
        Selects selects = new Selects(new Selects.Context(
                org, type, name -> tables.computeIfAbsent(name, this::columns), request.range(), request.buckets()));
        return new Search(
                client,
                session.with("query_max_run_time", request.timeout().toSeconds() + "s"),
                request.countOnly() ? selects.translate(query) : selects.translateForHits(query),
                request);
    }

    Optional<Columns> columns(StreamName name) {
        return Columns.readBy(session.user(), streams, name);
    }
}
