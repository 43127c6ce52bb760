package io.o2lake.format;

import static java.util.Objects.requireNonNullElseGet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.lucene.util.ArrayUtil;

/** Makes zstd frames with a checksum, so that every reader notices damage. For one thread at a time. */
public final class Compressor implements AutoCloseable {
    // Making a context costs more than a small page does.
    private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ConcurrentLinkedQueue<>();

    private final ZstdCompressCtx context = new ZstdCompressCtx().setChecksum(true);
    private byte[] buffer = new byte[0];

    public Compressor(int level) {
        context.setLevel(level);
    }

    /** The result is valid until the next call. */
    public Slice compress(Slice input) {
        buffer = ArrayUtil.growNoCopy(buffer, Math.toIntExact(Zstd.compressBound(input.length())));
        int length = context.compressByteArray(
                buffer, 0, buffer.length, input.byteArray(), input.byteArrayOffset(), input.length());
        return Slices.wrappedBuffer(buffer, 0, length);
    }

    @Override
    public void close() {
        context.close();
    }

    /** Returns how many bytes the frame has, which must fit. {@code source} names it if it is damaged. */
    public static int decompress(Slice frame, byte[] target, String source) throws UnreadableDataException {
        ZstdDecompressCtx decompressor = requireNonNullElseGet(DECOMPRESSORS.poll(), ZstdDecompressCtx::new);
        try {
            return decompressor.decompressByteArray(
                    target, 0, target.length, frame.byteArray(), frame.byteArrayOffset(), frame.length());
        } catch (ZstdException e) {
            throw new UnreadableDataException(source + " is damaged: " + e.getMessage(), e);
        } finally {
            DECOMPRESSORS.add(decompressor);
        }
    }
}
