package io.o2lake.format.record;

/**
 * The keys of a stream's records. It may serve one builder after another, so that a small request finds its keys
 * normalized and guessed. For one thread at a time.
 */
public final class KeyTree {
    private static final int MAX_BYTES = 2 << 20;

    private Key root = Key.root(this);
    private long bytes;

    Key root() {
        return root;
    }

    /** About the memory that it holds. */
    public long bytes() {
        return bytes;
    }

    void grow(int addedBytes) {
        bytes += addedBytes;
    }

    /** Starts anew if it has become large. No key may be in use. */
    void trim() {
        if (bytes > MAX_BYTES) {
            root = Key.root(this);
            bytes = 0;
        }
    }
}
