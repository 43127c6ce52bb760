package io.o2lake.format.sidecar;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.airlift.slice.Slice;
import io.o2lake.format.RangeReader;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.text.FullText;
import io.o2lake.format.text.TextCondition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.store.ByteArrayDataInput;

/** An opened sidecar: its trailer, from which sections are read on demand. Safe for many threads. */
public final class Sidecar {
    static final int VERSION = 1;
    static final Slice MAGIC = utf8Slice("O2IX");

    private final List<String> sources = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final int retainedBytes;

    public Sidecar(RangeReader source) throws IOException {
        Slice trailer = source.readTrailer(MAGIC);
        int versionOffset = trailer.length() - 12;
        if (versionOffset < 0) {
            throw new UnreadableDataException(source.name() + " has no trailer");
        }
        // Every version's trailer ends with a checksum that covers the version, so damage never passes for a newer one.
        Slice checked = Checksums.verify(trailer.slice(0, versionOffset + 4), source);
        int end = checked.length() - Integer.BYTES;
        if (end < 0) {
            throw new UnreadableDataException(source.name() + " has no trailer");
        }
        UnreadableDataException.checkVersion(source.name(), checked.getInt(end), VERSION);
        ByteArrayDataInput in = new ByteArrayDataInput(checked.getBytes(0, end));
        for (int count = in.readVInt(); count > 0; count--) {
            sources.add(in.readString());
        }
        while (!in.eof()) {
            sections.add(
                    Section.read(sections.isEmpty() ? 0 : sections.getLast().end(), in));
        }
        retainedBytes = trailer.length() * 6 + 512 * sections.size();
    }

    /** Whether this indexes exactly the given columns' text. If not, it says nothing about a search of them. */
    public boolean covers(List<String> textSources) {
        return Set.copyOf(sources).equals(Set.copyOf(textSources));
    }

    /** Whether a row group with these columns has all the indexes that the settings ask for. */
    public boolean isCurrent(int rowGroup, StreamSettings settings, Set<String> columns) {
        Map<String, IdIndex> values = sections.get(rowGroup).values();
        return covers(FullText.sources(settings, columns))
                && columns.stream()
                        .allMatch(column -> Precision.of(column, settings).stream()
                                .allMatch(wanted -> values.containsKey(column)
                                        && values.get(column).precision() == wanted));
    }

    public int retainedBytes() {
        return retainedBytes;
    }

    Section section(int rowGroup) {
        return sections.get(rowGroup);
    }

    /** Reads a row group's patterns, which are worth keeping between queries. */
    public PatternIndex readPatterns(int rowGroup, RangeReader source) throws IOException {
        Section section = sections.get(rowGroup);
        return new PatternIndex(decompressPatterns(section, source), section.rowCount());
    }

    private static byte[] decompressPatterns(Section section, RangeReader source) throws IOException {
        try {
            return Zstd.decompress(
                    source.read(section.position(), section.compressedLength()).getBytes(), section.patternsLength());
        } catch (ZstdException e) {
            throw new UnreadableDataException(source.name() + " is damaged: " + e.getMessage(), e);
        }
    }

    public TextSearch.Candidates search(TextCondition query, int rowGroup, PatternIndex patterns, RangeReader source)
            throws IOException {
        Section section = sections.get(rowGroup);
        return TextSearch.search(query, patterns, key -> section.ids().blocks(key, source, section.idsPosition()));
    }

    /** One bit for each block of a row group in which the column may have one of the values, given as their text. */
    public long blocksWithAny(int rowGroup, String column, Collection<String> values, RangeReader source)
            throws IOException {
        Section section = sections.get(rowGroup);
        IdIndex index = section.values().get(column);
        if (index == null) {
            return IdIndex.ALL_BLOCKS;
        }
        long position = section.valuesPosition(column);
        long blocks = 0;
        for (String value : values) {
            byte[] text = value.getBytes(UTF_8);
            blocks |= index.blocks(IdIndex.valueKey(text, 0, text.length), source, position);
        }
        return blocks;
    }

    public Optional<SecondCounts> secondCounts(int rowGroup) {
        return Optional.of(sections.get(rowGroup).times()).filter(times -> times.seconds().length > 0);
    }

    /** Reads a row group's section whole, and throws if any of it is damaged. */
    public void verify(int rowGroup, RangeReader source) throws IOException {
        Section section = sections.get(rowGroup);
        decompressPatterns(section, source);
        section.ids().verify(source, section.idsPosition());
        for (Map.Entry<String, IdIndex> index : section.values().entrySet()) {
            index.getValue().verify(source, section.valuesPosition(index.getKey()));
        }
    }
}
