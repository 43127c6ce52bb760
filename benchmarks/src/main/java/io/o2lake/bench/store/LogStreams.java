package io.o2lake.bench.store;

import java.io.IOException;
import java.sql.SQLException;

/** A server's named streams of any records that have an {@code @timestamp} and a {@code message}. */
public interface LogStreams extends AutoCloseable {
    MeteredProcess process();

    void send(String stream, byte[] ndjson) throws IOException, InterruptedException;

    /** Returns once queries find the rows in the store's own format. */
    void flush() throws IOException, InterruptedException;

    /** Returns once no merging is left to do. */
    void compact() throws IOException, InterruptedException;

    /** How many messages have the word. */
    long count(String stream, String word) throws IOException, InterruptedException, SQLException;

    /** Reads the newest rows whole, and says how many came. */
    long newest(String stream, int limit) throws IOException, InterruptedException, SQLException;

    /** Reads all rows whole, as JSON, and says how many came. */
    long export(String stream) throws IOException, InterruptedException;

    @Override
    void close() throws IOException, SQLException;
}
