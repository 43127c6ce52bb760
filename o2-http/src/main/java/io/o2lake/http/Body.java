package io.o2lake.http;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.base.Splitter;
import com.linecorp.armeria.common.HttpStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The bytes of a request, charged to its account. For one thread at a time. */
public final class Body {
    public static final int MAX_BYTES = 200 << 20;

    private static final int BUFFER_BYTES = 64 << 10;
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

    /** Keeps the buffer from growing past a declared length, if that is not negative. */
    void expect(long declaredBytes) {
        expectedBytes = declaredBytes < 0 ? MAX_BYTES : declaredBytes;
    }

    void discard() {
        account.release(bytes.length);
        bytes = new byte[0];
        length = 0;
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

    /** Undoes a {@code Content-Encoding}, and gives up this body for the result. It may take long. */
    public Body decode(String contentEncoding) {
        List<String> encodings =
                Splitter.on(',').trimResults().omitEmptyStrings().splitToList(contentEncoding.toLowerCase(Locale.ROOT));
        if (encodings.size() > MAX_ENCODINGS) {
            throw unsupported(contentEncoding);
        }
        Body body = this;
        for (String encoding : encodings.reversed()) {
            body = encoding.equals("identity") || body.length == 0 ? body : body.decompress(encoding);
        }
        return body;
    }

    private Body decompress(String encoding) {
        Body decoded = new Body(account);
        try (InputStream in = decompressor(encoding)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                decoded.append(ByteBuffer.wrap(buffer, 0, count));
            }
        } catch (IOException e) {
            throw new ApiException(
                    HttpStatus.BAD_REQUEST,
                    "The body is not valid %s: %s"
                            .formatted(encoding, requireNonNullElse(e.getMessage(), "it is cut off")));
        }
        discard();
        return decoded;
    }

    private InputStream decompressor(String encoding) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes, 0, length);
        return switch (encoding) {
            case "gzip", "x-gzip" -> new WholeStreams.Gzip(in, BUFFER_BYTES);
            case "deflate" -> new WholeStreams.Zlib(in);
            case "zstd" -> new ZstdInputStreamNoFinalizer(in);
            default -> throw unsupported(encoding);
        };
    }

    private static ApiException unsupported(String encoding) {
        return new ApiException(
                HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                "Content-Encoding '%s' is not supported: use gzip, deflate or zstd".formatted(encoding));
    }
}
