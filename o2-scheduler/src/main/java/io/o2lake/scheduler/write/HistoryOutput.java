package io.o2lake.scheduler.write;

import static java.util.stream.Collectors.groupingBy;

import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.RuleHistory;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.Streams;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Moves what rules have done from the catalog to a stream of each organization. */
public final class HistoryOutput {
    public static final String STREAM = "_alert_history";

    private static final int BATCH = 5000;
    private static final int RETENTION_DAYS = 90;

    private final Lake lake;

    public HistoryOutput(Lake lake) {
        this.lake = lake;
    }

    public void storeWaiting() throws IOException {
        IOException failure = null;
        for (List<RuleHistory.Entry> entries : lake.catalog().ruleHistory().waiting(BATCH).stream()
                .collect(groupingBy(RuleHistory.Entry::org))
                .values()) {
            try {
                store(new StreamName(entries.getFirst().org(), STREAM), entries);
            } catch (IOException | LimitExceededException e) {
                failure = new IOException(e.getMessage(), e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void store(StreamName name, List<RuleHistory.Entry> entries) throws IOException {
        lake.catalog()
                .streams()
                .findOrCreate(Streams.newStream(name).with(StreamSettings.DEFAULT.withRetentionDays(RETENTION_DAYS)));
        RowWriter rows = new RowWriter(lake, name, Instant.now());
        int taken = 0;
        for (; taken < entries.size() && !rows.isFull(); taken++) {
            rows.add(entries.get(taken).json());
        }
        rows.finish();
        rows.publish(RuleHistory.removing(entries.subList(0, taken)));
    }
}
