package io.o2lake.format.sidecar;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.o2lake.format.column.TextTable;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.NoMergeScheduler;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;

/** Writes what {@link PatternIndex} reads: a Lucene index whose documents are patterns, then each row's pattern. */
final class PatternIndexWriter {
    private static final FieldType WORDS_TYPE = new FieldType();

    static {
        WORDS_TYPE.setIndexOptions(IndexOptions.DOCS);
        WORDS_TYPE.setOmitNorms(true);
        WORDS_TYPE.freeze();
    }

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

    private static void index(TextTable patterns, Directory directory) throws IOException {
        // Without merges, a document's id stays its pattern's number.
        IndexWriterConfig config = new IndexWriterConfig(null)
                .setMergePolicy(NoMergePolicy.INSTANCE)
                .setMergeScheduler(NoMergeScheduler.INSTANCE)
                .setUseCompoundFile(false)
                .setRAMBufferSizeMB(64);
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            PatternWords words = new PatternWords();
            List<Field> document = List.of(new Field(PatternIndex.WORDS, words, WORDS_TYPE));
            for (int pattern = 0; pattern < patterns.size(); pattern++) {
                words.startPattern(patterns.bytes(), patterns.start(pattern), patterns.start(pattern + 1));
                writer.addDocument(document);
            }
        }
    }
}
