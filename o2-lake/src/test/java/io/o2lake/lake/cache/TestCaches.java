package io.o2lake.lake.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.units.DataSize;
import io.o2lake.lake.LakeConfig;
import io.o2lake.lake.store.LocalStore;
import io.o2lake.lake.store.ObjectStore;
import io.o2lake.lake.store.ReadStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestCaches {
    private static final int OBJECT_BYTES = 100_000;

    @TempDir
    Path folder;

    private final Random random = new Random(7);
    private final ReadStats reads = new ReadStats();
    private ObjectStore store;
    private Path copies;

    @BeforeEach
    void open() throws IOException {
        store = new LocalStore(folder.resolve("store"), new LakeConfig());
        copies = Files.createDirectory(folder.resolve("copies"));
    }

    @Test
    void anyRangeIsRightWhileCopiesComeAndGo() throws IOException {
        DiskCache cache = diskCache("250kB");
        List<byte[]> objects = new ArrayList<>();
        for (int index = 0; index < 5; index++) {
            objects.add(put("object" + index));
        }
        for (int read = 0; read < 2000; read++) {
            int index = random.nextInt(objects.size());
            int start = random.nextInt(OBJECT_BYTES);
            int length = 1 + random.nextInt(Math.min(OBJECT_BYTES - start, 30_000));
            assertThat(read(cache, "object" + index, start, length))
                    .isEqualTo(Arrays.copyOfRange(objects.get(index), start, start + length));
            assertThat(cache.bytes())
                    .isLessThanOrEqualTo(DataSize.valueOf("250kB").toBytes());
        }
        assertThat(cache.hits()).isGreaterThan(100);
        assertThat(cache.misses()).isGreaterThan(100);
        assertThat(cache.fetchedBytes()).isEqualTo(reads.bytes());
    }

    @Test
    void onlyWhatIsAskedForIsFetchedAndOnlyOnce() throws IOException {
        DiskCache cache = diskCache("1MB");
        put("object");
        read(cache, "object", 500, 1000);
        read(cache, "object", 600, 10);
        assertThat(reads.bytes()).isEqualTo(1000);
    }

    @Test
    void aReaderMayAskForMoreThanItNeeds() throws IOException {
        DiskCache cache = diskCache("1MB");
        byte[] object = put("object");
        try (ObjectStore.Reader source = store.reader("object", OBJECT_BYTES, reads)) {
            for (int start = 0; start < OBJECT_BYTES; start += 1000) {
                assertThat(cache.over(source, 30_000).read(start, 100).getBytes())
                        .isEqualTo(Arrays.copyOfRange(object, start, start + 100));
            }
        }
        assertThat(cache.misses()).isEqualTo(4);
        assertThat(reads.bytes()).isEqualTo(OBJECT_BYTES);
    }

    @Test
    void aCopyThatHasGoneOrIsForgottenIsFetchedAgain() throws IOException {
        DiskCache cache = diskCache("1MB");
        put("object");
        read(cache, "object", 0, OBJECT_BYTES);
        byte[] repaired = put("object");
        cache.forget("object");
        assertThat(read(cache, "object", 0, OBJECT_BYTES)).isEqualTo(repaired);

        MoreFiles.deleteDirectoryContents(copies, RecursiveDeleteOption.ALLOW_INSECURE);
        assertThat(read(cache, "object", 0, OBJECT_BYTES)).isEqualTo(repaired);
    }

    @Test
    void memoryDropsTheLeastRecentlyUsed() {
        MemoryCache cache = new MemoryCache(DataSize.valueOf("25kB"));
        cache.put("kept", "kept", 10_000);
        cache.put("dropped", "dropped", 10_000);
        cache.find("kept", String.class);
        cache.put("new", "new", 10_000);
        assertThat(Stream.of("kept", "dropped", "new").map(key -> cache.find(key, String.class)))
                .containsExactly("kept", null, "new");
        assertThat(cache.bytes()).isBetween(20_000L, 25_000L);
        assertThat(cache.misses()).isEqualTo(1);
    }

    private DiskCache diskCache(String capacity) {
        return new DiskCache(Optional.of(copies), DataSize.valueOf(capacity));
    }

    private byte[] put(String key) throws IOException {
        byte[] content = new byte[OBJECT_BYTES];
        random.nextBytes(content);
        store.put(key, content);
        return content;
    }

    private byte[] read(DiskCache cache, String key, int start, int length) throws IOException {
        try (ObjectStore.Reader source = store.reader(key, OBJECT_BYTES, reads)) {
            return cache.over(source).read(start, length).getBytes();
        }
    }
}
