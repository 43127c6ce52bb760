package io.o2lake.connector;

import static io.o2lake.connector.LakeErrorCode.coded;

import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.Erasures;
import io.o2lake.catalog.Snapshot;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.lake.Lake;
import io.o2lake.lake.erase.Erasure;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.lake.publish.Insertion;
import io.trino.spi.connector.ConnectorSession;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has under way, which is at most one statement's write. Planning starts nothing, as EXPLAIN plans
 * too. Safe for many threads.
 */
final class Writes {
    private static final Logger log = Logger.get(Writes.class);

    private final Lake lake;
    private final FreshRows ingesters;
    private final UnaryOperator<String> statements;
    private @Nullable Insertion insertion;
    private @Nullable Erasure erasure;
    private boolean ended;

    /** {@code statements} gives a query's SQL by its id. */
    Writes(Lake lake, FreshRows ingesters, UnaryOperator<String> statements) {
        this.lake = lake;
        this.ingesters = ingesters;
        this.statements = statements;
    }

    synchronized Insertion insertion(StreamSchema stream, boolean creates) {
        insertion = Insertion.begin(stream, creates);
        return insertion;
    }

    /** Begins the erasure, unless it has begun. */
    Erasure erasure(ConnectorSession session, Snapshot planned) {
        synchronized (this) {
            if (erasure != null) {
                return erasure;
            }
        }
        // Not under the lock: it waits for ingesters, and a cancellation must not wait for it.
        Erasure begun = coded(() -> Erasure.begin(
                lake,
                ingesters,
                planned,
                new Erasures.Request(session.getUser(), session.getQueryId(), statements.apply(session.getQueryId()))));
        synchronized (this) {
            erasure = begun;
            if (ended) {
                end();
            }
        }
        return begun;
    }

    /** Gives up whatever is not published. */
    synchronized void end() {
        ended = true;
        try {
            if (insertion != null) {
                lake.catalog().statements().abandon(insertion.id());
            }
            if (erasure != null) {
                erasure.close();
            }
        } catch (CatalogException e) {
            log.warn("What a statement has left will be cleaned up later: %s", e.getMessage());
        }
    }
}
