package io.o2lake.format.sidecar;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.TextTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.StoredFieldsWriter;
import org.apache.lucene.index.DocValuesSkipIndexType;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.Fields;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.VectorEncoding;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.TrackingDirectoryWrapper;
import org.apache.lucene.util.InfoStream;
import org.apache.lucene.util.StringHelper;
import org.apache.lucene.util.Version;

/** Writes what {@link PatternIndex} reads: a Lucene index whose documents are patterns, then each row's pattern. */
final class PatternIndexWriter {

    private PatternIndexWriter() {}

    /** {@code order} lists the collected rows as the file stores them. */
    static Slice write(TextTable patterns, int[] rowPatterns, int[] order) throws IOException {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        try (Directory directory = new ByteBuffersDirectory()) {
            index(patterns, directory);
            out.writeVInt(directory.listAll().length);
            for (String name : directory.listAll()) {
                try (IndexInput file = directory.openInput(name, IOContext.READONCE)) {
                    out.writeString(name);
                    out.writeVLong(file.length());
                    out.copyBytes(file, file.length());
                }
            }
        }
        // One byte of every row's number at a time, which compresses better than whole numbers.
        byte[] plane = new byte[order.length];
        for (int shift = 0; patterns.size() >>> shift != 0; shift += 8) {
            for (int row = 0; row < order.length; row++) {
                plane[row] = (byte) (rowPatterns[order[row]] >>> shift);
            }
            out.writeBytes(plane);
        }
        return Slices.wrappedBuffer(out.toArrayCopy());
    }

    static void index(TextTable patterns, Directory directory) throws IOException {
        SegmentInfos segments = new SegmentInfos(Version.LATEST.major);
        // A document's id is its pattern's number, counted across the segments.
        for (int pattern = 0; pattern < patterns.size(); ) {
            PatternWords words = new PatternWords();
            for (; pattern < patterns.size() && !words.isFull(); pattern++) {
                words.add(patterns.bytes(), patterns.start(pattern), patterns.start(pattern + 1));
            }
            segments.add(writeSegment("_" + segments.counter++, words, directory));
        }
        segments.commit(directory);
    }

    /** What {@code IndexWriter} would write, which costs several times as much for each word and for each index. */
    private static SegmentCommitInfo writeSegment(String name, PatternWords words, Directory directory)
            throws IOException {
        Codec codec = Codec.getDefault();
        SegmentInfo segment = new SegmentInfo(
                directory,
                Version.LATEST,
                Version.LATEST,
                name,
                words.patternCount(),
                false,
                false,
                codec,
                Map.of(),
                StringHelper.randomId(),
                Map.of(),
                null);
        FieldInfos fields = new FieldInfos(new FieldInfo[] {wordsField()});
        TrackingDirectoryWrapper files = new TrackingDirectoryWrapper(directory);
        try (FieldsConsumer postings = codec.postingsFormat()
                .fieldsConsumer(
                        new SegmentWriteState(InfoStream.NO_OUTPUT, files, segment, fields, null, IOContext.DEFAULT))) {
            postings.write(new OneField(words.invert()), null);
        }
        // A reader opens these, although no document has any.
        try (StoredFieldsWriter stored = codec.storedFieldsFormat().fieldsWriter(files, segment, IOContext.DEFAULT)) {
            for (int pattern = 0; pattern < words.patternCount(); pattern++) {
                stored.startDocument();
                stored.finishDocument();
            }
            stored.finish(words.patternCount());
        }
        codec.fieldInfosFormat().write(files, segment, "", fields, IOContext.DEFAULT);
        segment.setFiles(files.getCreatedFiles());
        codec.segmentInfoFormat().write(directory, segment, IOContext.DEFAULT);
        return new SegmentCommitInfo(segment, 0, 0, -1, -1, -1, StringHelper.randomId());
    }

    /** With document ids alone: no norms, values, points or vectors. */
    private static FieldInfo wordsField() {
        return new FieldInfo(
                PatternIndex.WORDS,
                0,
                false,
                true,
                false,
                IndexOptions.DOCS,
                DocValuesType.NONE,
                DocValuesSkipIndexType.NONE,
                -1,
                new HashMap<>(),
                0,
                0,
                0,
                0,
                VectorEncoding.FLOAT32,
                VectorSimilarityFunction.EUCLIDEAN,
                false,
                false);
    }

    private static final class OneField extends Fields {
        private final Terms words;

        OneField(Terms words) {
            this.words = words;
        }

        @Override
        public Iterator<String> iterator() {
            return List.of(PatternIndex.WORDS).iterator();
        }

        @Override
        public Terms terms(String field) {
            return words;
        }

        @Override
        public int size() {
            return 1;
        }
    }
}
