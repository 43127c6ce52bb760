package io.o2lake.compactor.crash;

import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.StreamName;
import io.o2lake.catalog.StreamRecord;
import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Streams;
import io.o2lake.compactor.Compactor;
import io.o2lake.compactor.CompactorConfig;
import io.o2lake.format.partition.PartitionKey;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.ingester.TestingLake;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.recovery.Descriptions;
import io.o2lake.lake.recovery.Recovery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Lakes and compactors in which nothing happens unless the test asks. */
final class Lakes {
    private static final io.airlift.units.Duration NEVER = io.airlift.units.Duration.valueOf("1d");

    private Lakes() {}

    static TestingLake unstarted(Path folder, WatchedCatalog catalog) throws IOException {
        return new TestingLake(
                folder, TestingLake.onlyWhenAsked(), new LakeConfig().setLeaseDuration(NEVER), catalog.database());
    }

    /** Merges and expires, and leaves what that removes in its grace. */
    static void compact(TestingLake lake) throws IOException {
        try (Compactor compactor = new Compactor(lake.lake(), new CompactorConfig().setInterval(NEVER))) {
            compactor.compactAll();
        }
    }

    /** Expires, and leaves what that removes in its grace. */
    static void expire(TestingLake lake) throws IOException {
        cleanUp(lake, new CompactorConfig());
    }

    /** Expires, and deletes all that is removed or was never published. */
    static void purge(TestingLake lake) throws IOException {
        cleanUp(
                lake,
                new CompactorConfig()
                        .setDeleteGrace(io.airlift.units.Duration.ZERO)
                        .setUploadTimeout(io.airlift.units.Duration.ZERO));
    }

    private static void cleanUp(TestingLake lake, CompactorConfig config) throws IOException {
        try (Compactor compactor = new Compactor(lake.lake(), config.setInterval(NEVER))) {
            compactor.cleanUp();
        }
    }

    /** As the streams API does it. */
    static void configure(TestingLake lake, String stream, UnaryOperator<StreamSettings> change) throws IOException {
        Streams streams = lake.lake().catalog().streams();
        long id = streams.findOrCreate(new StreamName("default", stream)).id();
        StreamSchema changed = streams.update(id, schema -> schema.with(change.apply(schema.settings())));
        new Descriptions(lake.lake()).describe(new StreamRecord(changed, false));
    }

    static UnaryOperator<StreamSettings> partitionedBy(String field) {
        return old -> new StreamSettings(
                old.fullTextFields(),
                old.indexFields(),
                old.bloomFields(),
                List.of(new PartitionKey(field, 0)),
                old.definedFields(),
                old.pinnedTypes(),
                old.retentionDays());
    }

    static byte[] backUp(TestingLake lake) throws IOException {
        ByteArrayOutputStream backup = new ByteArrayOutputStream();
        lake.lake().catalog().backup().write(backup);
        return backup.toByteArray();
    }

    static Recovery.Outcome restore(TestingLake lake, byte[] backup) throws IOException {
        lake.lake().catalog().backup().load(new ByteArrayInputStream(backup), "the backup");
        return Recovery.run(lake.lake());
    }

    /** The start of the hour that was so many hours ago, in microseconds. */
    static long hoursAgo(long hours) {
        return (TimeUnit.MILLISECONDS.toHours(System.currentTimeMillis()) - hours) * FileKey.HOUR_MICROS;
    }
}
