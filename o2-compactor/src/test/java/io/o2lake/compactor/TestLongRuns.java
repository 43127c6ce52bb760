package io.o2lake.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.ingester.WriteRequest;
import io.o2lake.promql.series.Labels;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Series with more samples in a file than a block of deltas has, which are read behind those of another file. */
final class TestLongRuns extends SampleLake {
    private static final int SERIES = 4;
    /** The second run of a page then starts at the first value of a block. */
    private static final int SAMPLES = 129;

    @Test
    void testEverySampleKeepsItsTime() throws IOException {
        Map<Labels, Map<Long, Long>> sent = new HashMap<>();
        for (int file = 0; file < 2; file++) {
            WriteRequest request = new WriteRequest();
            for (int id = 0; id < SERIES; id++) {
                String series = "level,id=" + id;
                for (int sample = file * SAMPLES; sample < (file + 1) * SAMPLES; sample++) {
                    long time = start + sample * 1000L + id;
                    request.add(series, time, sample);
                    sent.computeIfAbsent(Labels.of(WriteRequest.labels(series)), _ -> new HashMap<>())
                            .put(time, Double.doubleToRawLongBits(sample));
                }
            }
            send(request);
            lake.flush();
        }
        assertThat(read(source(), always())).isEqualTo(sent);
        compact();
        assertThat(sampleFiles()).hasSize(1);
        assertThat(read(source(), always())).isEqualTo(sent);
    }
}
