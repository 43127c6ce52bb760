package io.o2lake.format.parquet;

import com.google.common.collect.ImmutableMap;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.RangeReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Where Parquet's writer puts a file. It holds the file's end back, so that a checksum can go into it. */
final class FileSink extends PositionOutputStream implements OutputFile {
    private OutputStream target;
    private long position;

    FileSink(OutputStream target) {
        this.target = target;
    }

    /** Ends the file, and returns it as a reader sees it. */
    DataFile finish(ParquetFileWriter file, Map<String, String> footerEntries) throws IOException {
        OutputStream destination = target;
        long heldFrom = position;
        DynamicSliceOutput held = new DynamicSliceOutput(16 << 10);
        target = held;
        file.end(ImmutableMap.<String, String>builder()
                .putAll(footerEntries)
                .put(TailChecksum.KEY, TailChecksum.UNSET)
                .buildOrThrow());
        int indexes = (int) (file.getFooter()
                        .getBlocks()
                        .getFirst()
                        .getColumns()
                        .getFirst()
                        .getOffsetIndexReference()
                        .getOffset()
                - heldFrom);
        Slice end = held.slice();
        TailChecksum.set(end.slice(indexes, end.length() - indexes));
        end.getBytes(0, destination, end.length());
        return new DataFile(new WrittenEnd(heldFrom, end));
    }

    private record WrittenEnd(long start, Slice bytes) implements RangeReader {
        @Override
        public String name() {
            return "the file being written";
        }

        @Override
        public long length() {
            return start + bytes.length();
        }

        @Override
        public Slice read(long position, int length) {
            // A reader takes more of a file's end than it needs, and never looks at the excess.
            int skipped = (int) Math.max(0, start - position);
            Slice range = Slices.allocate(length);
            range.setBytes(skipped, bytes, (int) (position + skipped - start), length - skipped);
            return range;
        }
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        target.write(value);
        position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        target.write(bytes, offset, length);
        position += length;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }
}
