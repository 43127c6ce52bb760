package io.o2lake.format.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/** Frames the messages of one Arrow IPC stream. */
final class ArrowMessages {
    static final int CONTINUATION = -1;

    private final FlatBufferBuilder metadata = new FlatBufferBuilder(2048);
    private final List<Slice> pieces = new ArrayList<>();
    private final List<Slice> buffers = new ArrayList<>();
    private final IntArrayList nullCounts = new IntArrayList();

    FlatBufferBuilder metadata() {
        return metadata;
    }

    /** Adds an array to the next message's body. */
    void addArray(int nullCount, Slice... arrayBuffers) {
        nullCounts.add(nullCount);
        Collections.addAll(buffers, arrayBuffers);
    }

    /** Describes the arrays added so far, which all have the given length. */
    int describeArrays(int length) {
        RecordBatch.startNodesVector(metadata, nullCounts.size());
        for (int array = nullCounts.size() - 1; array >= 0; array--) {
            FieldNode.createFieldNode(metadata, length, nullCounts.getInt(array));
        }
        int nodes = metadata.endVector();
        RecordBatch.startBuffersVector(metadata, buffers.size());
        int offset = paddedLength(buffers);
        for (Slice buffer : buffers.reversed()) {
            offset -= padded(buffer.length());
            Buffer.createBuffer(metadata, offset, buffer.length());
        }
        return RecordBatch.createRecordBatch(metadata, length, nodes, metadata.endVector(), 0, 0);
    }

    void finishMessage(byte headerType, int header) {
        metadata.finish(
                Message.createMessage(metadata, MetadataVersion.V5, headerType, header, paddedLength(buffers), 0));
        byte[] bytes = metadata.sizedByteArray();
        pieces.add(prefix(padded(bytes.length)));
        pieces.add(Slices.wrappedBuffer(bytes));
        pieces.addAll(buffers);
        metadata.clear();
        buffers.clear();
        nullCounts.clear();
    }

    byte[] finishStream() {
        pieces.add(prefix(0));
        byte[] stream = new byte[paddedLength(pieces)];
        int offset = 0;
        for (Slice piece : pieces) {
            piece.getBytes(0, stream, offset, piece.length());
            offset += padded(piece.length());
        }
        return stream;
    }

    private static Slice prefix(int metadataLength) {
        Slice prefix = Slices.allocate(8);
        prefix.setInt(0, CONTINUATION);
        prefix.setInt(4, metadataLength);
        return prefix;
    }

    private static int paddedLength(List<Slice> slices) {
        int length = 0;
        for (Slice slice : slices) {
            length += padded(slice.length());
        }
        return length;
    }

    private static int padded(int length) {
        return (length + 7) & ~7;
    }
}
