package io.o2lake.lake.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.o2lake.format.UnreadableDataException;
import io.o2lake.lake.LakeConfig;
import io.o2lake.testing.Concurrently;
import io.o2lake.testing.SharedServers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"disk", "s3"})
@ExtendWith(SharedServers.Resolver.class)
class TestObjectStore {
    private static final String KEY = "files/default/logs/a:b/2026/01/02/03/user-hash4=1/city=Z_rich.0f/1.parquet";

    @Parameter
    String kind;

    private ObjectStore store;

    @BeforeEach
    void open(SharedServers servers, @TempDir Path folder) throws Exception {
        store = kind.equals("s3")
                ? Stores.open(
                        new LakeConfig().setStoreUrl(servers.s3().newStoreUrl()),
                        servers.s3().settings(),
                        folder)
                : Stores.open(new LakeConfig(), Map.of(), folder.resolve("new/lake"));
    }

    @Test
    void anObjectReadsBackWholeAndInRanges() throws IOException {
        byte[] content = write(KEY, 1000);
        assertThat(store.get(KEY)).isEqualTo(content);

        ReadStats stats = new ReadStats();
        try (ObjectStore.Reader reader = store.reader(KEY, 1000, stats)) {
            assertThat(reader.read(990, 10).getBytes()).isEqualTo(Arrays.copyOfRange(content, 990, 1000));
            assertThat(reader.read(0, 1).getBytes()).containsExactly(content[0]);
            assertThat(reader.read(1000, 0).getBytes()).isEmpty();
        }
        assertThat(stats.bytes()).isEqualTo(11);
    }

    @Test
    void anObjectOfSeveralPartsReadsAcrossThem() throws IOException {
        int part = 8 << 20;
        byte[] content = write(KEY, 2 * part + 77);
        assertThat(Arrays.mismatch(store.get(KEY), content)).isEqualTo(-1);
        assertThat(read(KEY, part - 50, 100)).isEqualTo(Arrays.copyOfRange(content, part - 50, part + 50));
    }

    @Test
    void aPutReplaces() throws IOException {
        store.put("meta/a.json", new byte[] {1, 2, 3});
        store.put("meta/a.json", new byte[] {4});
        store.put("meta/marker", new byte[0]);
        assertThat(store.get("meta/a.json")).containsExactly(4);
        assertThat(store.get("meta/marker")).isEmpty();
        assertThat(store.list("meta")).isEqualTo(Map.of("meta/a.json", 1L, "meta/marker", 0L));
    }

    @Test
    void aListingHasOnlyItsFolderAndNothingDeleted() throws IOException {
        assertThat(store.list("files")).isEmpty();
        write(KEY, 5);
        write("files/other", 6);
        write("files2/other", 7);
        assertThat(store.list("files")).isEqualTo(Map.of(KEY, 5L, "files/other", 6L));

        store.delete(List.of());
        // More than one request to S3 may name.
        store.delete(Stream.concat(IntStream.range(0, 1100).mapToObj(index -> "files/never/" + index), Stream.of(KEY))
                .toList());
        assertThat(store.list("files")).containsOnlyKeys("files/other");
        store.delete(List.of("files/other", "files2/other"));
        write(KEY, 8);
        assertThat(store.list("files")).isEqualTo(Map.of(KEY, 8L));
    }

    @Test
    void missingAndCutOffObjectsAreUnreadableData() throws IOException {
        assertThatThrownBy(() -> read(KEY, 0, 10))
                .isInstanceOf(UnreadableDataException.class)
                .hasMessage(KEY + " is missing");
        assertThatThrownBy(() -> store.get(KEY))
                .isInstanceOf(UnreadableDataException.class)
                .hasMessage(KEY + " is missing");
        for (int length : new int[] {100, 0}) {
            store.put(KEY, new byte[length]);
            for (int position : new int[] {95, 100, 500}) {
                assertThatThrownBy(() -> read(KEY, position, 10))
                        .isInstanceOf(UnreadableDataException.class)
                        .hasMessage(KEY + " is cut off");
            }
        }
    }

    @Test
    void deletingAFoldersLastObjectFailsNoWriterInIt() throws Exception {
        Concurrently.run(4, thread -> {
            for (int round = 0; round < 15; round++) {
                String key = "files/a/b/" + thread + "-" + round;
                write(key, 1);
                store.put(key + ".expired", new byte[0]);
                assertThat(store.list("files")).containsKeys(key, key + ".expired");
                store.delete(List.of(key, key + ".expired"));
            }
            return thread;
        });
        assertThat(store.list("files")).isEmpty();
    }

    private byte[] write(String key, int length) throws IOException {
        byte[] content = new byte[length];
        new SplittableRandom(length).nextBytes(content);
        try (OutputStream out = store.create(key)) {
            out.write(content);
        }
        store.sync(List.of(key));
        return content;
    }

    private byte[] read(String key, int position, int count) throws IOException {
        try (ObjectStore.Reader reader = store.reader(key, position + count, new ReadStats())) {
            return reader.read(position, count).getBytes();
        }
    }
}
