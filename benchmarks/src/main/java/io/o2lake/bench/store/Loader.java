package io.o2lake.bench.store;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.bench.data.Dataset;
import io.o2lake.bench.data.NdjsonBodies;
import io.o2lake.bench.data.NdjsonBodies.Body;
import java.io.IOException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sends a data set over a few connections, each with one request in flight. */
public record Loader(Dataset dataset, int bodyBytes, int connections) {
    interface Sender {
        /** Returns once the store has accepted every record of the body. */
        void send(Body body) throws IOException, InterruptedException;
    }

    public Loader {
        checkArgument(bodyBytes > 0, "the body size must be positive");
        checkArgument(connections > 0, "at least one connection is needed");
    }

    /** Returns the size of the NDJSON, without the prefixes. */
    long load(String recordPrefix, Sender sender) throws IOException, InterruptedException {
        NdjsonBodies bodies = new NdjsonBodies(dataset, bodyBytes, recordPrefix);
        ExecutorService threads = Executors.newFixedThreadPool(connections);
        try {
            CompletionService<Long> finished = new ExecutorCompletionService<>(threads);
            for (int i = 0; i < connections; i++) {
                var _ = finished.submit(() -> sendUntilDone(bodies, sender));
            }
            long ndjsonBytes = 0;
            for (int i = 0; i < connections; i++) {
                ndjsonBytes += finished.take().get();
            }
            return ndjsonBytes;
        } catch (ExecutionException e) {
            throw new IOException("loading failed: " + e.getCause(), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private static long sendUntilDone(NdjsonBodies bodies, Sender sender) throws IOException, InterruptedException {
        long ndjsonBytes = 0;
        for (Body body = bodies.next(); body != null; body = bodies.next()) {
            sender.send(body);
            ndjsonBytes += body.ndjsonBytes();
        }
        return ndjsonBytes;
    }
}
