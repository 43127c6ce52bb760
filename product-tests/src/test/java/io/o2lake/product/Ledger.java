package io.o2lake.product;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** Sends numbered batches to a stream, and holds queries to what became of each. Safe for many threads. */
final class Ledger {
    static final long BATCH_ROWS = 20;

    enum Fate {
        ACKNOWLEDGED,
        REFUSED,
        /** The connection broke, so the batch may be there or not. */
        UNKNOWN
    }

    private final String stream;
    private final AtomicLong batches = new AtomicLong();
    private final Map<Long, Fate> fates = new ConcurrentHashMap<>();
    private final Set<Long> seen = ConcurrentHashMap.newKeySet();

    Ledger(String stream) {
        this.stream = stream;
    }

    Fate send(ServerProcess ingester) throws InterruptedException {
        return send(ingester, 0);
    }

    /** A batch's rows lie in two hours, so that each flush makes several files. Any refusal must be one that shippers retry. */
    Fate send(ServerProcess ingester, int paddingLength) throws InterruptedException {
        long batch = batches.incrementAndGet();
        Instant now = Instant.now();
        String body = LongStream.range(0, BATCH_ROWS)
                .mapToObj(n ->
                        "{\"_timestamp\":\"%s\",\"batch\":%s,\"n\":%s,\"message\":\"entry %s\",\"padding\":\"%s\"}"
                                .formatted(
                                        now.minus(n % 2, ChronoUnit.HOURS),
                                        batch,
                                        n,
                                        n,
                                        Strings.padEnd("%s-%s".formatted(batch, n), paddingLength, '.')))
                .collect(joining("\n"));
        Fate fate;
        try {
            HttpResponse<String> response = ingester.offer(stream, body);
            assertThat(response.statusCode()).as(response.body()).isIn(200, 429, 503);
            fate = response.statusCode() == 200 ? Fate.ACKNOWLEDGED : Fate.REFUSED;
        } catch (ConnectException _) {
            fate = Fate.REFUSED;
        } catch (IOException _) {
            fate = Fate.UNKNOWN;
        }
        fates.put(batch, fate);
        return fate;
    }

    Set<Long> batches(Fate fate) {
        return fates.entrySet().stream()
                .filter(entry -> entry.getValue() == fate)
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /** Every batch that was acknowledged or seen before the query is there, whole and once, and none that was refused. */
    void verify(ServerProcess coordinator) throws IOException, SQLException {
        Set<Long> missing = new TreeSet<>(seen);
        missing.addAll(batches(Fate.ACKNOWLEDGED));
        List<List<Object>> rows = coordinator.query(
                "SELECT batch, count(*), count(DISTINCT n) FROM %s WHERE match_all('entry') GROUP BY batch"
                        .formatted(stream));
        Set<Long> found = rows.stream().map(row -> (Long) row.getFirst()).collect(toSet());
        missing.removeAll(found);
        assertThat(missing).as("batches that are lost").isEmpty();
        assertThat(rows.stream().filter(row -> !row.subList(1, 3).equals(List.of(BATCH_ROWS, BATCH_ROWS))))
                .as("batches with rows lost or doubled")
                .isEmpty();
        assertThat(found.stream().filter(batch -> fates.get(batch) == Fate.REFUSED))
                .as("batches that were refused")
                .isEmpty();
        seen.addAll(found);
    }

    /** Returns why the query failed, if it did. */
    Optional<String> tryToVerify(ServerProcess coordinator) throws IOException {
        try {
            verify(coordinator);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e.getMessage());
        }
    }

    /** Rows that some query has shown. */
    long seenRows() {
        return seen.size() * BATCH_ROWS;
    }
}
