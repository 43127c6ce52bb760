package io.o2lake.format;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.IOException;

/** Serves many small reads of an object from a few large ones. For one thread at a time. */
public final class BufferedRanges implements RangeReader {
    private static final int DEFAULT_WINDOW_BYTES = 2 << 20;

    private final RangeReader source;
    private final int windowBytes;
    private Slice window = Slices.EMPTY_SLICE;
    private long windowStart;

    public BufferedRanges(RangeReader source) {
        this(source, DEFAULT_WINDOW_BYTES);
    }

    public BufferedRanges(RangeReader source, int windowBytes) {
        this.source = source;
        this.windowBytes = windowBytes;
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public long length() {
        return source.length();
    }

    @Override
    public Slice read(long position, int length) throws IOException {
        if (position < windowStart || position + length > windowStart + window.length()) {
            // The window is full also at the object's end, so a small object is read once.
            long start = Math.min(position, Math.max(0, length() - windowBytes));
            window = source.read(
                    start, (int) Math.max(position - start + length, Math.min(windowBytes, length() - start)));
            windowStart = start;
        }
        return window.slice((int) (position - windowStart), length);
    }
}
