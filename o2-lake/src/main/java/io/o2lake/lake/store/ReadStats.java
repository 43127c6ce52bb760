package io.o2lake.lake.store;

/** What one scan has read from the store. For one thread at a time. */
public final class ReadStats {
    private long bytes;
    private long nanos;

    void add(long readBytes, long readNanos) {
        bytes += readBytes;
        nanos += readNanos;
    }

    public long bytes() {
        return bytes;
    }

    public long nanos() {
        return nanos;
    }
}
