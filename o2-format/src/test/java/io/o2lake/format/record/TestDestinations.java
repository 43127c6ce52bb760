package io.o2lake.format.record;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TestDestinations {
    private static String roundRobin(int streams, int records) {
        return IntStream.range(0, records)
                .mapToObj(record -> "{'index':'s%s','event':{'n':%s}}".formatted(record % streams, record))
                .collect(joining());
    }

    @Test
    void interleavedStreamsKeepTheirOrder() {
        for (int streams : new int[] {64, 65, 1000}) {
            Delivered delivered = Delivered.by(Delivered.HEC, roundRobin(streams, 3 * streams));
            assertThat(delivered.streams()).hasSize(streams);
            assertThat(delivered.streams().get("s7")).isEqualTo(Ingested.numbered(7, 7 + streams, 7 + 2L * streams));
        }
        assertThat(Delivered.by(Delivered.HEC, roundRobin(64, 6400)).batches()).hasSize(64);
    }

    @Test
    void aRequestNamesAtMostAThousandStreams() {
        Delivered.assertBadBody(Delivered.HEC, roundRobin(1001, 1001), "1,000 streams");
    }

    @Test
    void whatIsHeldOutsideBatchesDoesNotGrowWithTheStreams() {
        String body = IntStream.range(0, 160)
                .mapToObj(record -> "{'index':'s%s','event':'%s'}".formatted(record % 16, "x".repeat(100_000)))
                .collect(joining());
        assertThat(Delivered.by(Delivered.HEC, body).batches()).allMatch(batch -> batch.rowCount() <= 2);
    }
}
