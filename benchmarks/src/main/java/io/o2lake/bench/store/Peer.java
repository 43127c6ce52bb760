package io.o2lake.bench.store;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** A server that someone else started on this machine. */
public record Peer(URI url, MeteredProcess process, Path dataFolder) {
    public Peer {
        checkArgument(isLoopback(url), "a peer's URL must be on loopback, like http://127.0.0.1:9200: %s", url);
        checkArgument(ProcessHandle.of(process.pid()).isPresent(), "no process has the id %s", process.pid());
        checkArgument(Files.isDirectory(dataFolder), "not a folder: %s", dataFolder);
    }

    private static boolean isLoopback(URI url) {
        String host = url.getHost();
        return host != null
                && (host.equals("localhost")
                        || (InetAddresses.isUriInetAddress(host)
                                && InetAddresses.forUriString(host).isLoopbackAddress()));
    }
}
