package io.o2lake.bench.metrics;

import com.google.common.collect.Lists;
import com.google.protobuf.CodedOutputStream;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.o2lake.bench.store.MetricStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Hosts that are scraped from a start to before an end. The same numbers give the same samples. */
record Fleet(int hosts, Duration interval, Instant start, Instant end) {
    // Prometheus sends 2,000 samples at a time.
    private static final int HOSTS_A_BODY = 2;
    private static final int CONNECTIONS = 4;
    private static final int BODY_BYTES = 1 << 20;

    long series() {
        return (long) hosts * Host.SERIES;
    }

    long samples() {
        return series() * Duration.between(start, end).dividedBy(interval);
    }

    /** Sends each body to every store, a round of scrapes at a time, so that each series arrives in order. */
    void sendTo(List<MetricStore> stores) throws InterruptedException, ExecutionException {
        List<List<Host>> bodies = Lists.partition(
                IntStream.range(0, hosts)
                        .mapToObj(number -> new Host(number, interval.toMillis()))
                        .toList(),
                HOSTS_A_BODY);
        ThreadLocal<byte[]> buffers = ThreadLocal.withInitial(() -> new byte[BODY_BYTES]);
        try (ExecutorService senders = Executors.newFixedThreadPool(CONNECTIONS)) {
            for (Instant round = start; !round.plus(interval).isAfter(end); round = round.plus(interval)) {
                long millis = round.toEpochMilli();
                for (Future<Boolean> sent : senders.invokeAll(bodies.stream()
                        .<Callable<Boolean>>map(some -> () -> send(some, millis, buffers.get(), stores))
                        .toList())) {
                    sent.get();
                }
                if (Duration.between(start, round).toSeconds()
                                % Duration.ofHours(1).toSeconds()
                        == 0) {
                    System.err.println("Sending the samples from " + round);
                }
            }
        }
    }

    private static boolean send(List<Host> hosts, long roundMillis, byte[] buffer, List<MetricStore> stores)
            throws IOException, InterruptedException {
        CodedOutputStream out = CodedOutputStream.newInstance(buffer);
        for (Host host : hosts) {
            host.scrape(roundMillis, out);
        }
        SnappyJavaCompressor snappy = new SnappyJavaCompressor();
        byte[] packed = new byte[snappy.maxCompressedLength(out.getTotalBytesWritten())];
        byte[] body =
                Arrays.copyOf(packed, snappy.compress(buffer, 0, out.getTotalBytesWritten(), packed, 0, packed.length));
        for (MetricStore store : stores) {
            store.write(body);
        }
        return true;
    }
}
