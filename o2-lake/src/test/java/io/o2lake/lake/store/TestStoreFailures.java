package io.o2lake.lake.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.lake.LakeConfig;
import io.o2lake.testing.Eventually;
import io.o2lake.testing.SharedServers;
import io.o2lake.testing.TestingS3;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A store that cannot be used must never pass for damaged data, which merges would leave out for good. */
@ExtendWith(SharedServers.Resolver.class)
class TestStoreFailures {
    private static final String KEY = "files/a";
    private static final byte[] CONTENT = {1, 2, 3};

    @TempDir
    Path folder;

    @Test
    void anS3OutageHeals(SharedServers servers) throws Exception {
        TestingS3 s3 = servers.s3();
        ObjectStore store = open(s3, s3.newStoreUrl(), Map.of());
        store.put(KEY, CONTENT);
        s3.stop();
        try {
            assertUnusable(store);
        } finally {
            s3.start();
        }
        Eventually.succeeds(() -> assertThat(read(store)).isEqualTo(CONTENT));
        store.delete(List.of(KEY));
        assertThat(store.list("files")).isEmpty();
    }

    @Test
    void aWrongKeyOrBucketIsNoDamage(SharedServers servers) throws Exception {
        TestingS3 s3 = servers.s3();
        assertUnusable(open(s3, s3.newStoreUrl(), Map.of("s3.aws-secret-key", "mistyped")));
        assertUnusable(open(s3, "s3://mistyped/lake", Map.of()));
    }

    @Test
    void aCancelledReadIsNoFailureOfTheStore(SharedServers servers) throws Exception {
        ObjectStore store = open(servers.s3(), servers.s3().newStoreUrl(), Map.of());
        store.put(KEY, CONTENT);
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> read(store)).isInstanceOf(InterruptedIOException.class);
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void aFolderThatIsAwayHeals() throws IOException {
        Path lake = folder.resolve("lake");
        ObjectStore store = new LocalStore(lake, new LakeConfig());
        store.put(KEY, CONTENT);
        Files.move(lake, folder.resolve("away"));
        assertUnusable(store);
        Files.move(folder.resolve("away"), lake);
        assertThat(read(store)).isEqualTo(CONTENT);
    }

    private ObjectStore open(TestingS3 s3, String url, Map<String, String> changes) throws IOException {
        Map<String, String> settings = new HashMap<>(s3.settings());
        settings.put("s3.max-error-retries", "1");
        settings.putAll(changes);
        return Stores.open(new LakeConfig().setStoreUrl(url), settings, folder);
    }

    private static void assertUnusable(ObjectStore store) {
        Map<String, ThrowingCallable> calls = ImmutableMap.of(
                "read", () -> read(store),
                "get", () -> store.get(KEY),
                "put", () -> store.put(KEY, CONTENT),
                "list", () -> store.list("files"),
                "delete", () -> store.delete(List.of(KEY)),
                "write", () -> write(store, 1),
                "write in parts", () -> write(store, 9 << 20));
        assertThat(calls)
                .allSatisfy((name, call) -> assertThatThrownBy(call, name)
                        .isInstanceOf(IOException.class)
                        .isNotInstanceOf(UnreadableDataException.class));
    }

    private static void write(ObjectStore store, int length) throws IOException {
        try (OutputStream out = store.create("files/new")) {
            out.write(new byte[length]);
        }
    }

    private static byte[] read(ObjectStore store) throws IOException {
        try (ObjectStore.Reader reader = store.reader(KEY, CONTENT.length, new ReadStats())) {
            return reader.read(0, CONTENT.length).getBytes();
        }
    }
}
