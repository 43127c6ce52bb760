package io.o2lake.bench.store;

import java.io.IOException;
import java.util.Map;

/** What the peers that run as servers have in common. The benchmark neither stops them nor deletes their data. */
abstract class PeerStore implements Store {
    final Http http;
    final Loader loader;

    private final Peer peer;

    PeerStore(Peer peer, Loader loader) {
        this.peer = peer;
        this.loader = loader;
        this.http = new Http(peer.url(), Map.of());
    }

    @Override
    public MeteredProcess process() {
        return peer.process();
    }

    @Override
    public long storedBytes() throws IOException {
        return Folders.totalBytes(peer.dataFolder());
    }

    @Override
    public void close() {
        http.close();
    }
}
