package io.o2lake.lake.publish;

import com.google.common.collect.ImmutableMap;
import io.o2lake.catalog.FileKey;
import io.o2lake.format.parquet.DataFile;
import io.o2lake.format.parquet.SampleFileWriter;
import io.o2lake.format.samples.SampleTable;
import java.io.IOException;
import java.util.Map;

/** A staged file of samples, to be written by a flush or a merge. It has no sidecar. */
public final class NewSampleFile {
    private static final int COMPRESSION_LEVEL = 1;

    /** Adds at least one run. */
    public interface Content {
        void writeTo(SampleTable.RunSink writer) throws IOException;
    }

    private NewSampleFile() {}

    public static Upload upload(
            FileKey key,
            FileOrigin origin,
            double originalBytesASample,
            Map<String, String> footerEntries,
            Content content) {
        return new Upload(key, (data, _) -> {
            try (SampleFileWriter writer = new SampleFileWriter(data, COMPRESSION_LEVEL)) {
                content.writeTo(writer);
                FileSummary summary = new FileSummary(
                        writer.minMillis() * 1000,
                        writer.maxMillis() * 1000,
                        writer.sampleCount(),
                        Math.round(originalBytesASample * (double) writer.sampleCount()));
                DataFile written = writer.finish(ImmutableMap.<String, String>builder()
                        .putAll(footerEntries)
                        .putAll(summary.toFooterEntries())
                        .put(origin.toFooterEntry())
                        .buildOrThrow());
                return FileSummary.describe(key, written, data.getCount(), 0);
            }
        });
    }
}
