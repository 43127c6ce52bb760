package io.o2lake.connector.open;

import static com.google.common.base.Preconditions.checkArgument;

import com.github.luben.zstd.util.Native;
import io.airlift.log.Logger;
import io.airlift.units.DataSize;
import io.o2lake.lake.cache.CacheConfig;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;

/** Finds at the start what a JVM that others have set up would otherwise fail on in the middle of a query. */
final class Jvm {
    private static final Logger log = Logger.get(Jvm.class);

    private Jvm() {}

    static void check(CacheConfig cache) {
        checkNativeCode();
        long caches = Stream.of(cache.getIndexSize(), cache.getPageSize(), cache.getResultSize(), cache.getFreshSize())
                .mapToLong(DataSize::toBytes)
                .sum();
        long heap = Runtime.getRuntime().maxMemory();
        checkArgument(
                caches <= heap / 2,
                "its caches take %s, which is over half of the heap of %s: lower the cache.*-size settings, or raise -Xmx in jvm.config",
                DataSize.succinctBytes(caches),
                DataSize.succinctBytes(heap));
        if (!ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)) {
            log.warn(
                    "Clients that send no time zone, such as Grafana, get %s, which shifts their time ranges: add -Duser.timezone=UTC to jvm.config",
                    ZoneId.systemDefault());
        }
    }

    private static void checkNativeCode() {
        try {
            Native.load();
        } catch (IllegalCallerException e) {
            throw new IllegalArgumentException(
                    "the JVM forbids native code: add --enable-native-access=ALL-UNNAMED to jvm.config", e);
        } catch (LinkageError e) {
            throw new IllegalArgumentException(
                    "a native library cannot be run from %s: add -Djava.io.tmpdir=FOLDER to jvm.config, for a folder that can be written and is not mounted noexec"
                            .formatted(System.getProperty("java.io.tmpdir")),
                    e);
        }
    }
}
