package io.o2lake.bench.store;

import io.o2lake.bench.suite.Query;
import io.o2lake.bench.suite.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A store under test. It is empty and ready once constructed, and knows the data set that it is to load. */
public interface Store extends AutoCloseable {
    /** The process whose CPU time and memory count as the store's. */
    MeteredProcess process();

    /** Returns the size of the NDJSON, once all of it is stored and can be searched. */
    long load() throws IOException, SQLException, InterruptedException;

    /** Whether the store says that it still has flushing or merging to do. */
    default boolean hasBackgroundWork() throws IOException, InterruptedException {
        return false;
    }

    long storedBytes() throws IOException;

    /** Returns once the last row has been read. */
    List<Row> answer(Query query) throws IOException, SQLException, InterruptedException;

    /** Stops the reuse of earlier queries' partial results. False if the store has no switch for that. */
    default boolean turnOffResultCache() throws SQLException {
        return false;
    }

    @Override
    default void close() throws IOException, SQLException {}
}
