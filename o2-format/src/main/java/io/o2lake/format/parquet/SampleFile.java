package io.o2lake.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.github.luben.zstd.Zstd;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.airlift.json.JsonCodec;
import io.airlift.json.JsonCodecFactory;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.o2lake.format.Compressor;
import io.o2lake.format.RangeReader;
import io.o2lake.format.samples.MetricId;
import io.o2lake.format.samples.SampleKind;
import io.o2lake.format.samples.Varints;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataInput;

/**
 * An opened file of samples. It has a row for each, in the order of {@link SeriesKey} and time, and its footer tells
 * which metrics each row group has. Safe for many threads.
 */
public final class SampleFile {
    static final String METRICS_KEY = "o2.metrics";
    static final String NAME = "name";
    static final String KIND = "kind";
    static final String LABELS = "labels";
    static final String SCALE = "scale";
    static final String TIME = "time_ms";
    static final String DIGITS = "digits";
    static final String VALUE = "value";
    static final String DETAIL = "detail";
    private static final JsonCodec<List<Listing>> LISTINGS = new JsonCodecFactory().listJsonCodec(Listing.class);

    /** The runs from {@code firstRun} to before {@code endRun} of a row group, which are of one metric and kind. */
    public record Section(MetricId metric, SampleKind kind, int firstRun, int endRun, List<String> labelNames) {}

    /** A row group's first and last table, and its sections, which are decoded only if those enclose what is wanted. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"first", "last", "sections"})
    public record Listing(String first, String last, byte[] sections) {
        static Listing of(List<Section> sections, Compressor compressor) {
            SliceOutput out = new DynamicSliceOutput(1024);
            for (Section section : sections) {
                Varints.writeBytes(out, utf8Slice(section.metric().name()));
                out.writeLong(section.metric().streamId());
                Varints.writeBytes(out, utf8Slice(section.kind().name()));
                Varints.write(out, section.endRun() - section.firstRun());
                Varints.write(out, section.labelNames().size());
                section.labelNames().forEach(name -> Varints.writeBytes(out, utf8Slice(name)));
            }
            return new Listing(
                    sections.getFirst().metric().table(),
                    sections.getLast().metric().table(),
                    compressor.compress(out.slice()).getBytes());
        }
    }

    private final DataFile footer;
    private final List<Listing> listings;

    public SampleFile(DataFile footer) {
        this.footer = footer;
        this.listings = LISTINGS.fromJson(requireNonNull(footer.footerEntries().get(METRICS_KEY), METRICS_KEY));
    }

    static String encode(List<Listing> listings) {
        return LISTINGS.toJson(listings);
    }

    public DataFile footer() {
        return footer;
    }

    public int rowGroupCount() {
        return listings.size();
    }

    public boolean mayHold(int rowGroup, String table) {
        Listing listing = listings.get(rowGroup);
        return listing.first().compareTo(table) <= 0 && listing.last().compareTo(table) >= 0;
    }

    public List<Section> sections(int rowGroup) throws IOException {
        byte[] packed = listings.get(rowGroup).sections();
        byte[] plain = new byte[Math.toIntExact(Zstd.getFrameContentSize(packed))];
        Compressor.decompress(Slices.wrappedBuffer(packed), plain, METRICS_KEY);
        List<Section> sections = new ArrayList<>();
        Interner<String> names = Interners.newStrongInterner();
        for (ByteArrayDataInput in = new ByteArrayDataInput(plain); !in.eof(); ) {
            MetricId metric = new MetricId(in.readString(), in.readLong());
            SampleKind kind = SampleKind.valueOf(in.readString());
            int firstRun = sections.isEmpty() ? 0 : sections.getLast().endRun();
            int endRun = firstRun + in.readVInt();
            List<String> labelNames = new ArrayList<>();
            for (int count = in.readVInt(); count > 0; count--) {
                labelNames.add(names.intern(in.readString()));
            }
            sections.add(new Section(metric, kind, firstRun, endRun, labelNames));
        }
        return sections;
    }

    /** Of all row groups. */
    public List<Section> sections() throws IOException {
        List<Section> all = new ArrayList<>();
        for (int rowGroup = 0; rowGroup < rowGroupCount(); rowGroup++) {
            all.addAll(sections(rowGroup));
        }
        return all;
    }

    /** Each run's labels. They are the column's dictionary, which has an entry for each run. */
    public List<Slice> labels(int rowGroup, RangeReader source) throws IOException {
        ColumnChunkMetadata chunk = footer.chunk(rowGroup, LABELS);
        long dictionaryEnd = footer.offsetIndex(chunk).page_locations.getFirst().offset;
        Slice page = new PageBuffer()
                .expand(
                        source.read(chunk.getStartingPos(), (int) (dictionaryEnd - chunk.getStartingPos())),
                        source.name());
        List<Slice> labels = new ArrayList<>();
        for (int position = 0; position < page.length(); position += Integer.BYTES + page.getInt(position)) {
            labels.add(page.slice(position + Integer.BYTES, page.getInt(position)));
        }
        return labels;
    }

    public RunLayout layout(int rowGroup, RangeReader source) throws IOException {
        return new RunLayout(footer, rowGroup, source);
    }
}
