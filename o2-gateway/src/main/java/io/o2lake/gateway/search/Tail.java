package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.o2lake.catalog.FileKey;
import io.o2lake.format.column.OwnColumns;
import io.o2lake.gateway.dialect.Parser;
import io.o2lake.gateway.sql.Partial;
import io.o2lake.gateway.sql.TimeRange;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Sends rows as they arrive, by asking for those whose {@code _seq} is recent. A row gets its {@code _seq} a moment
 * before it can be seen, and from its ingester's clock, so each question reaches back, and what was sent is left out.
 */
final class Tail implements Events.Source {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final long OVERLAP_MICROS = 5_000_000;
    /** Rows that are later than this are a backfill, and it keeps the question to a few files. */
    private static final long LATENESS_MICROS = FileKey.HOUR_MICROS;
    /** A client then signs in anew. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    private static final int MAX_ROWS = 1000;

    /** Two ingesters can give one {@code _seq}. */
    private record Sent(long sequence, int hash) {}

    private final Searcher searcher;
    private final StreamQuery query;
    private final boolean allowPartial;
    private final Set<Sent> sent = new HashSet<>();
    private long floor = TimeRange.nowMicros();

    Tail(Searcher searcher, StreamQuery query, boolean allowPartial) {
        this.searcher = searcher;
        this.query = query;
        this.allowPartial = allowPartial;
    }

    @Override
    public void sendTo(Events events) throws IOException {
        for (Stopwatch open = Stopwatch.createStarted(); open.elapsed().compareTo(LIFETIME) < 0; ) {
            events.send("search_response_hits", poll());
            Uninterruptibles.sleepUninterruptibly(INTERVAL);
        }
    }

    private ObjectNode poll() throws IOException {
        long now = TimeRange.nowMicros();
        PlainSelect recent = query.select(
                        List.of(new GreaterThanEquals(Parser.column(OwnColumns.SEQUENCE), new LongValue(floor))))
                .addSelectItems(new AllColumns(), Parser.column(OwnColumns.SEQUENCE));
        Hits rows = Results.whole();
        int limit = sent.size() + MAX_ROWS;
        Search.Outcome outcome = searcher.search(
                        recent, SearchRequest.of(SearchRequest.range(now - LATENESS_MICROS, 0), limit, allowPartial))
                .run(rows);
        boolean overflows = rows.held().size() == limit;
        rows.held().removeIf(row -> !sent.add(new Sent(row.sequence(), Arrays.hashCode(row.json()))));
        ObjectNode event = JsonNodeFactory.instance.objectNode().put("skipped", overflows);
        Partial.mark(event, outcome.missing().stream().toList()).putRawValue("hits", rows.take());
        // Once rows are skipped there is no catching up, and going back would show them out of their order.
        floor = Math.max(floor, overflows ? now : now - OVERLAP_MICROS);
        sent.removeIf(row -> row.sequence() < floor);
        return event;
    }
}
