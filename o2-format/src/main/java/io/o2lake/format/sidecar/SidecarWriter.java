package io.o2lake.format.sidecar;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.o2lake.format.Compressor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes a sidecar: a section for each row group, then a trailer that finds them. */
public final class SidecarWriter {
    private final OutputStream out;
    private final List<String> sources;
    private final Compressor compressor;
    private final List<Sidecar.Section> sections = new ArrayList<>();
    private long position;

    /** {@code sources} are the columns whose text is indexed. */
    public SidecarWriter(OutputStream out, List<String> sources, Compressor compressor) {
        this.out = out;
        this.sources = sources;
        this.compressor = compressor;
    }

    /** {@code order} lists the indexer's rows as the row group stores them. */
    public void addRowGroup(TextIndexer text, int[] order) throws IOException {
        Slice patterns = PatternIndexWriter.write(text.patterns(), text.rowPatterns(), order);
        SliceOutput section = new DynamicSliceOutput(patterns.length()).appendBytes(compressor.compress(patterns));
        int compressedLength = section.size();
        int[] storedRows = new int[order.length];
        for (int stored = 0; stored < order.length; stored++) {
            storedRows[order[stored]] = stored;
        }
        IdIndex ids = text.ids().write(storedRows, section);
        sections.add(new Sidecar.Section(position, order.length, compressedLength, patterns.length(), ids));
        write(section.slice());
    }

    public void finish() throws IOException {
        SliceOutput trailer = new DynamicSliceOutput(1024);
        Checksums.append(trailer, Sidecar.encodeTrailer(sources, sections));
        trailer.appendInt(Sidecar.VERSION);
        write(trailer.appendInt(trailer.size()).appendBytes(Sidecar.MAGIC).slice());
    }

    private void write(Slice bytes) throws IOException {
        bytes.getBytes(0, out, bytes.length());
        position += bytes.length();
    }
}
