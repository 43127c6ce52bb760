package io.o2lake.lake.publish;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.format.samples.SampleBatch;
import io.o2lake.format.samples.SampleTable;
import io.o2lake.lake.fresh.FreshBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Sorts the samples of one flush by hour, whatever their metrics. */
final class SampleHours implements FlushFiles {
    private static final long HOUR_MILLIS = FileKey.HOUR_MICROS / 1000;

    private final SortedMap<Long, SampleTable> hours = new TreeMap<>();
    private long originalBytes;
    private long samples;

    @Override
    public boolean isFull() {
        return hours.size() >= ENOUGH;
    }

    @Override
    public void add(FreshBatch fresh) throws IOException {
        SampleTable table = null;
        long hour = 0;
        for (SampleBatch batch = fresh.samples(); batch.next(); ) {
            boolean follows = table != null && batch.time() / HOUR_MILLIS == hour;
            if (table == null || !follows) {
                hour = batch.time() / HOUR_MILLIS;
                table = hours.computeIfAbsent(hour, _ -> new SampleTable());
            }
            table.add(batch, follows);
        }
        originalBytes += fresh.originalBytes();
        samples += fresh.rowCount();
    }

    @Override
    public List<Planned> plan(StreamSchema stream) {
        List<Planned> files = new ArrayList<>();
        hours.forEach((hour, table) -> {
            FileKey key = FileKey.create(stream.name(), hour * FileKey.HOUR_MICROS, "");
            files.add(new Planned(
                    key,
                    origin -> NewSampleFile.upload(
                            key, origin, (double) originalBytes / (double) samples, Map.of(), table::writeTo)));
        });
        return files;
    }
}
