package io.o2lake.lake.fresh;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.UnreadableDataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;

/**
 * Fresh rows between processes: {@code GET /node/fresh/{WAL}/{stream id}/{after}/{schema version}}, with a cluster
 * token for that path. The reply is little-endian:
 *
 * <pre>
 * reply: int32 version, int64 published through, int64 held through, batch*
 * batch: int64 first _seq, int32 rows, int32 schema version, int64 original bytes, int32 length, Arrow IPC stream
 * </pre>
 */
public final class FreshRowsWire {
    public static final String PUBLISH_PATH = "/node/publish";
    public static final String PATH = "/node/fresh";

    private static final int VERSION = 1;
    private static final int ENOUGH_BYTES = 8 << 20;

    private FreshRowsWire() {}

    /** Takes only the first batches of a long reply, so that neither side holds a whole memtable for a query. */
    public static Slice encode(FreshRows.Reply reply) {
        SliceOutput out = new DynamicSliceOutput(1024)
                .appendInt(VERSION)
                .appendLong(reply.publishedThrough())
                .appendLong(reply.heldThrough());
        for (Iterator<FreshBatch> batches = reply.batches().iterator();
                batches.hasNext() && out.size() < ENOUGH_BYTES; ) {
            FreshBatch batch = batches.next();
            batch.appendHeader(out).appendBytes(batch.arrow());
        }
        return out.slice();
    }

    static FreshRows.Reply decode(byte[] body, String source) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
        UnreadableDataException.checkVersion(source, in.getInt(), VERSION);
        FreshRows.Reply reply = new FreshRows.Reply(in.getLong(), in.getLong(), new ArrayList<>());
        while (in.hasRemaining()) {
            reply.batches().add(FreshBatch.read(in));
        }
        return reply;
    }
}
