package io.o2lake.format.sidecar;

import static io.airlift.slice.Slices.utf8Slice;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.text.TextQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;

/** An opened sidecar: its trailer, from which sections are read on demand. Safe for many threads. */
public final class Sidecar {
    static final int VERSION = 1;
    static final Slice MAGIC = utf8Slice("O2IX");

    /** The compressed patterns lie at {@code position}, and the id buckets after them. */
    record Section(long position, int rowCount, int compressedLength, int patternsLength, IdIndex ids) {}

    private final List<String> sources = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final int retainedBytes;

    public Sidecar(RangeReader source) throws IOException {
        Slice trailer = source.readTrailer(MAGIC);
        int versionOffset = trailer.length() - 12;
        if (versionOffset < 0) {
            throw new UnreadableDataException(source.name() + " has no trailer");
        }
        UnreadableDataException.checkVersion(source.name(), trailer.getInt(versionOffset), VERSION);
        ByteArrayDataInput in = new ByteArrayDataInput(
                Checksums.verify(trailer.slice(0, versionOffset), source).getBytes());
        for (int count = in.readVInt(); count > 0; count--) {
            sources.add(in.readString());
        }
        for (long position = 0; !in.eof(); ) {
            Section section = new Section(position, in.readVInt(), in.readVInt(), in.readVInt(), readIds(in));
            sections.add(section);
            position += section.compressedLength() + section.ids().length();
        }
        retainedBytes = trailer.length() * 3 + 256;
    }

    private static IdIndex readIds(ByteArrayDataInput in) {
        int keyCount = in.readVInt();
        int[] bucketEnds = new int[IdIndex.bucketCount(keyCount)];
        for (int bucket = 0, end = 0; bucket < bucketEnds.length; bucket++) {
            end += in.readVInt();
            bucketEnds[bucket] = end;
        }
        return new IdIndex(keyCount, bucketEnds);
    }

    static Slice encodeTrailer(List<String> sources, List<Section> sections) throws IOException {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        out.writeVInt(sources.size());
        sources.forEach(out::writeString);
        for (Section section : sections) {
            out.writeVInt(section.rowCount());
            out.writeVInt(section.compressedLength());
            out.writeVInt(section.patternsLength());
            out.writeVInt(section.ids().keyCount());
            int start = 0;
            for (int end : section.ids().bucketEnds()) {
                out.writeVInt(end - start);
                start = end;
            }
        }
        return Slices.wrappedBuffer(out.toArrayCopy());
    }

    /** Whether this indexes exactly the given columns' text. If not, it says nothing about a search of them. */
    public boolean covers(List<String> textSources) {
        return Set.copyOf(sources).equals(Set.copyOf(textSources));
    }

    public int retainedBytes() {
        return retainedBytes;
    }

    /** Reads a row group's patterns, which are worth keeping between queries. */
    public PatternIndex readPatterns(int rowGroup, RangeReader source) throws IOException {
        Section section = sections.get(rowGroup);
        try {
            byte[] compressed =
                    source.read(section.position(), section.compressedLength()).getBytes();
            return new PatternIndex(Zstd.decompress(compressed, section.patternsLength()), section.rowCount());
        } catch (ZstdException e) {
            throw new UnreadableDataException(source.name() + " is damaged: " + e.getMessage(), e);
        }
    }

    public TextSearch.Candidates search(TextQuery query, int rowGroup, PatternIndex patterns, RangeReader source)
            throws IOException {
        Section section = sections.get(rowGroup);
        return TextSearch.search(
                query,
                patterns,
                key -> section.ids().blocks(key, source, section.position() + section.compressedLength()));
    }
}
