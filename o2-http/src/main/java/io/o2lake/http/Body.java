package io.o2lake.http;

import com.google.common.base.Splitter;
import com.linecorp.armeria.common.HttpStatus;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The bytes of a request, charged to its account. For one thread at a time. */
public final class Body {
    public static final int MAX_BYTES = 200 << 20;

    private static final int MAX_ENCODINGS = 2;

    private final MemoryBudget.Account account;
    private byte[] bytes = new byte[0];
    private int length;
    private long expectedBytes = MAX_BYTES;

    Body(MemoryBudget.Account account) {
        this.account = account;
    }

    static ApiException tooLarge() {
        return new ApiException(
                HttpStatus.REQUEST_ENTITY_TOO_LARGE,
                "The body is larger than the limit of 200 MiB, counted after decompression");
    }

    /** Holds the body in its first {@link #length} bytes. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public Slice slice() {
        return Slices.wrappedBuffer(bytes, 0, length);
    }

    /** Keeps the buffer from growing past a declared length, if that is not negative. */
    void expect(long declaredBytes) {
        expectedBytes = declaredBytes < 0 ? MAX_BYTES : declaredBytes;
    }

    void discard() {
        account.release(bytes.length);
        bytes = new byte[0];
        length = 0;
    }

    /** Gives back the room that is not filled. */
    void trim() {
        account.release(bytes.length - length);
        bytes = Arrays.copyOf(bytes, length);
    }

    void ensureCapacity(long needed) {
        if (needed > MAX_BYTES) {
            throw tooLarge();
        }
        if (needed > bytes.length) {
            // Spare room takes at most half of what the budget leaves, or a body that fits could be refused for good.
            long roomy = (needed + bytes.length + account.headroom()) / 2;
            int capacity = (int) Math.max(needed, Math.min(Math.min(2L * bytes.length, roomy), expectedBytes));
            account.reserve(capacity - bytes.length);
            bytes = Arrays.copyOf(bytes, capacity);
        }
    }

    void append(ByteBuffer chunk) {
        int count = chunk.remaining();
        ensureCapacity((long) length + count);
        chunk.get(bytes, length, count);
        length += count;
    }

    /** Fills a body that is empty with exactly so many bytes, which the caller then writes. */
    byte[] allocate(long count) {
        ensureCapacity(count);
        length = (int) count;
        return bytes;
    }

    /** Undoes a {@code Content-Encoding}, and gives up this body for the result. It may take long. */
    public Body decode(String contentEncoding) {
        List<String> encodings =
                Splitter.on(',').trimResults().omitEmptyStrings().splitToList(contentEncoding.toLowerCase(Locale.ROOT));
        if (encodings.size() > MAX_ENCODINGS) {
            throw Expansion.unsupported(contentEncoding);
        }
        Body body = this;
        for (String encoding : encodings.reversed()) {
            body = encoding.equals("identity") || body.length == 0 ? body : body.decompress(encoding);
        }
        return body;
    }

    /** Undoes one encoding, and gives up this body for the result. */
    private Body decompress(String encoding) {
        Body decoded = newExpansion().expandOrRefuse(encoding, slice());
        discard();
        return decoded;
    }

    Expansion newExpansion() {
        return new Expansion(account);
    }
}
