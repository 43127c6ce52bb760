package io.o2lake.bench.store;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A peer is only a description: nothing here resolves a name or opens a connection. */
class TestPeer {
    @Test
    void onlyLoopbackUrlsAreAccepted() {
        for (String url : List.of("http://127.0.0.1:1", "http://localhost:1", "http://[::1]:1")) {
            assertThatNoException().isThrownBy(() -> peer(url));
        }
        for (String url : List.of("http://peer.invalid:1", "http://127.0.0.1.invalid", "localhost:1")) {
            assertThatIllegalArgumentException().isThrownBy(() -> peer(url)).withMessageContaining("loopback");
        }
    }

    private static Peer peer(String url) {
        return new Peer(
                URI.create(url), new MeteredProcess(ProcessHandle.current().pid()), Path.of("."));
    }
}
