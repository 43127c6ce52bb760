package io.o2lake.bench.shapes;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.o2lake.bench.store.LogStreams;
import io.o2lake.bench.store.O2Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** One shape at one size, in streams of its own. Each answer is checked. */
final class Trial {
    static final String INGEST = "ingest";
    static final String FLUSH = "flush";
    static final String COMPACTION = "compaction";
    static final String STORING = "all three";
    static final String EXPORT = "`_search_stream`";
    static final String JDBC = "JDBC";
    static final String LOAD = "`./o2 load`";
    static final String DELETE = "`DELETE`";

    private static final int CONNECTIONS = 4;
    private static final int NEWEST = 100;

    private final Shape shape;
    private final int streams;
    private final int streamRows;
    private final List<Shape.Body> bodies;
    private final String prefix = "s" + Long.toHexString(System.nanoTime()) + "_";

    Trial(Shape shape, int records) {
        this.shape = shape;
        this.streams = shape.streams(records);
        this.streamRows = records / streams;
        this.bodies = shape.bodies(records, Instant.now().truncatedTo(ChronoUnit.HOURS));
    }

    /** The steps that any store can take. Each half of the bodies is flushed, so that there are files to merge. */
    Map<String, Cost> run(LogStreams store) throws Exception {
        Map<String, Cost> costs = new LinkedHashMap<>();
        for (List<Shape.Body> half : Lists.partition(bodies, Math.ceilDiv(bodies.size(), 2))) {
            costs.merge(INGEST, Cost.of(store, () -> send(store, prefix, half)), Cost::plus);
            costs.merge(FLUSH, Cost.of(store, store::flush), Cost::plus);
        }
        costs.put(COMPACTION, Cost.of(store, store::compact));
        costs.put(STORING, costs.values().stream().reduce(Cost::plus).orElseThrow());
        String last = prefix + (streams - 1);
        costs.put("count of a word", Cost.of(store, marked(), () -> store.count(last, Shape.WORD)));
        costs.put("newest 100", Cost.of(store, Math.min(NEWEST, streamRows), () -> store.newest(last, NEWEST)));
        if (shape == Shape.PLAIN) {
            costs.put(EXPORT, Cost.of(store, streamRows, () -> store.export(last)));
        }
        return costs;
    }

    /** Those steps, and the ones that only o2 has. It leaves no stream behind. */
    Map<String, Cost> runWhole(O2Streams o2) throws Exception {
        Map<String, Cost> costs = run(o2);
        checkRows(o2, prefix, streamRows);
        if (shape == Shape.PLAIN) {
            String stream = prefix + 0;
            costs.put(JDBC, Cost.of(o2, streamRows, () -> o2.rows("SELECT * FROM " + stream)));
            costs.put(DELETE, Cost.of(o2, marked(), () -> o2.delete(stream, Shape.WORD)));
            checkRows(o2, prefix, streamRows - marked());
            costs.put(LOAD, load(o2));
        }
        for (int stream = 0; stream < streams; stream++) {
            o2.drop(prefix + stream);
        }
        o2.compact();
        return costs;
    }

    /** From a crash just after the last acknowledgement until the server is ready. */
    Cost replay(O2Streams o2) throws Exception {
        send(o2, prefix, bodies);
        Cost cost = Cost.of(o2, o2::crash);
        checkAndDrop(o2, prefix);
        return cost;
    }

    private Cost load(O2Streams o2) throws Exception {
        Path file = Files.createTempFile("o2-bench-", ".ndjson");
        try {
            for (Shape.Body body : bodies) {
                Files.write(file, body.ndjson(), StandardOpenOption.APPEND);
            }
            Cost cost = Cost.of(o2, () -> o2.load(prefix + "file0", file));
            checkAndDrop(o2, prefix + "file");
            return cost;
        } finally {
            Files.delete(file);
        }
    }

    private void checkAndDrop(O2Streams o2, String names) throws Exception {
        checkRows(o2, names, streamRows);
        o2.drop(names + 0);
        o2.flush();
    }

    /** Of up to ten streams, as each takes a query. */
    private void checkRows(O2Streams o2, String names, long expected) throws Exception {
        for (int stream = 0; stream < streams; stream += Math.ceilDiv(streams, 10)) {
            String sql = "SELECT count(*) FROM %s%s HAVING count(*) = %s".formatted(names, stream, expected);
            checkState(o2.rows(sql) == 1, "no row from %s", sql);
        }
    }

    private long marked() {
        return Math.ceilDiv(streamRows, Shape.WORD_INTERVAL);
    }

    private static void send(LogStreams store, String names, List<Shape.Body> bodies) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS)) {
            List<Callable<Boolean>> requests = Lists.transform(bodies, body -> () -> {
                store.send(names + body.stream(), body.ndjson());
                return true;
            });
            for (Future<Boolean> sent : threads.invokeAll(requests)) {
                sent.get();
            }
        }
    }
}
