package io.o2lake.format.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.Compressor;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.samples.Varints;
import java.io.IOException;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.ArrayUtil;

/** Decompresses one page after another into the same memory. */
final class PageBuffer {
    private static final int INT_FIELD = 0x15;

    private byte[] bytes = new byte[0];

    /**
     * A page's header starts with its type and its two sizes, which is all that is needed of it, and Thrift's parser
     * would take longer than the page. The result is valid until the next call.
     */
    Slice expand(Slice page, String file) throws IOException {
        ByteArrayDataInput header = Varints.reader(page);
        int[] fields = new int[3];
        for (int field = 0; field < fields.length; field++) {
            fields[field] = header.readByte() == INT_FIELD ? header.readZInt() : -1;
        }
        int plainBytes = fields[1];
        int packedBytes = fields[2];
        if (packedBytes <= 0
                || packedBytes >= page.length()
                || plainBytes
                        != Zstd.getFrameContentSize(
                                page.byteArray(), page.byteArrayOffset() + page.length() - packedBytes, packedBytes)) {
            throw new UnreadableDataException(file + " is damaged: a page's header does not match the page");
        }
        bytes = ArrayUtil.growNoCopy(bytes, plainBytes);
        return Slices.wrappedBuffer(
                bytes, 0, Compressor.decompress(page.slice(page.length() - packedBytes, packedBytes), bytes, file));
    }
}
