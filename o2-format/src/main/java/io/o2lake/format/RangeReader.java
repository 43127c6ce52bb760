package io.o2lake.format;

import io.airlift.slice.Slice;
import java.io.IOException;

/** An immutable stored object, read by byte range. */
public interface RangeReader {
    /** Identifies the object in error messages. */
    String name();

    long length();

    Slice read(long position, int length) throws IOException;

    /**
     * Reads the trailer of an object that ends as Parquet does: {@code trailer, its length as int32, four magic bytes}.
     * The result includes those last eight bytes. One read suffices unless the trailer is unusually long.
     */
    default Slice readTrailer(Slice magic) throws IOException {
        int guess = (int) Math.min(length(), 64 * 1024);
        Slice tail = read(length() - guess, guess);
        long size = guess < 8 || !tail.slice(guess - 4, 4).equals(magic) ? -1 : tail.getInt(guess - 8) + 8L;
        if (size < 8 || size > length()) {
            throw new UnreadableDataException(name() + " is cut off or damaged at its end");
        }
        return size <= guess ? tail.slice(guess - (int) size, (int) size) : read(length() - size, (int) size);
    }
}
