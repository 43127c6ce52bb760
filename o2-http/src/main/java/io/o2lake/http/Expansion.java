package io.o2lake.http;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedInputStream;
import com.linecorp.armeria.common.HttpStatus;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import io.airlift.slice.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses a body, or the parts of one, which together may expand to the limit of a body. For one thread at a time. */
public final class Expansion {
    private static final int MAX_BUFFER_BYTES = 64 << 10;
    // Beyond this, the size is found before the memory is taken: a bomb then costs no more than this.
    private static final int MAX_UNMEASURED_BYTES = 16 << 20;
    // Snappy's longest copy gives 64 bytes for 3.
    private static final int MAX_SNAPPY_RATIO = 22;

    private final MemoryBudget.Account account;
    private long expandedBytes;
    private @Nullable Body part;

    public Expansion(MemoryBudget.Account account) {
        this.account = account;
    }

    /** The result is valid until the next call. */
    public Slice gunzip(Slice compressed) throws IOException {
        if (part != null) {
            part.discard();
        }
        part = expand("gzip", compressed);
        return part.slice();
    }

    /** How much all parts so far came to. */
    public long expandedBytes() {
        return expandedBytes;
    }

    Body expandOrRefuse(String encoding, Slice compressed) {
        try {
            return expand(encoding, compressed);
        } catch (IOException e) {
            throw new ApiException(
                    HttpStatus.BAD_REQUEST,
                    "The body is not valid %s: %s"
                            .formatted(encoding, requireNonNullElse(e.getMessage(), "it is cut off")));
        }
    }

    private Body expand(String encoding, Slice compressed) throws IOException {
        Body expanded = new Body(account);
        try {
            if (encoding.equals("snappy")) {
                expandBlock(compressed, expanded);
            } else {
                expandStream(encoding, compressed, expanded);
            }
            return expanded;
        } catch (IOException e) {
            expanded.discard();
            throw e;
        }
    }

    /** Snappy's block format, which Loki and Prometheus use, starts with its size. */
    private void expandBlock(Slice block, Body expanded) throws IOException {
        long size = CodedInputStream.newInstance(block.byteArray(), block.byteArrayOffset(), block.length())
                .readRawVarint64();
        if (size < 0 || size > (long) MAX_SNAPPY_RATIO * block.length()) {
            throw new IOException("it claims a size that it cannot have");
        }
        count(size);
        try {
            new SnappyJavaDecompressor()
                    .decompress(
                            block.byteArray(),
                            block.byteArrayOffset(),
                            block.length(),
                            expanded.allocate(size),
                            0,
                            (int) size);
        } catch (MalformedInputException | IllegalArgumentException e) {
            throw new IOException("it is damaged, cut off or not in the block format", e);
        }
    }

    private void expandStream(String encoding, Slice compressed, Body expanded) throws IOException {
        byte[] buffer = new byte[Math.clamp(8L * compressed.length(), 512, MAX_BUFFER_BYTES)];
        long size = 0;
        try (InputStream in = open(encoding, compressed)) {
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                count(read);
                size += read;
                if (size <= MAX_UNMEASURED_BYTES) {
                    expanded.append(ByteBuffer.wrap(buffer, 0, read));
                }
            }
        }
        if (size > MAX_UNMEASURED_BYTES) {
            expanded.discard();
            try (InputStream in = open(encoding, compressed)) {
                ByteStreams.readFully(in, expanded.allocate(size), 0, (int) size);
            }
        }
    }

    private void count(long bytes) {
        if (bytes > Body.MAX_BYTES - expandedBytes) {
            throw Body.tooLarge();
        }
        expandedBytes += bytes;
    }

    private static InputStream open(String encoding, Slice compressed) throws IOException {
        InputStream in =
                new ByteArrayInputStream(compressed.byteArray(), compressed.byteArrayOffset(), compressed.length());
        return switch (encoding) {
            case "gzip", "x-gzip" -> new WholeStreams.Gzip(in, Math.clamp(compressed.length(), 1, MAX_BUFFER_BYTES));
            case "deflate" -> new WholeStreams.Zlib(in);
            case "zstd" -> new ZstdInputStreamNoFinalizer(in);
            case "br" -> new BrotliInputStream(in);
            default -> throw unsupported(encoding);
        };
    }

    static ApiException unsupported(String encoding) {
        return new ApiException(
                HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                "The encoding '%s' is not supported: use gzip, deflate, zstd, br or snappy".formatted(encoding));
    }
}
