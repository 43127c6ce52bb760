package io.o2lake.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestDataset {
    private static final Instant END = Instant.parse("2026-01-01T12:00:00Z");
    private static final int RECORDS = 10_000;

    @Test
    void theSeedDecidesEveryByte() throws IOException {
        assertThat(ndjson(1)).isEqualTo(ndjson(1)).isNotEqualTo(ndjson(2));
    }

    @Test
    void recordsAreJsonInTimeOrderFromSkewedSources() throws IOException {
        String ndjson = ndjson(1);
        ObjectMapper mapper = new ObjectMapper();
        Multiset<String> pods = HashMultiset.create();
        Instant previous = END.minus(Dataset.SPAN).minusNanos(1);
        double messageLength = 0;
        for (String line : ndjson.lines().toList()) {
            JsonNode record = mapper.readTree(line);
            Instant time = Instant.parse(record.required("@timestamp").asText());
            assertThat(time).isAfter(previous).isBefore(END);
            assertThat(record.requiredAt("/kubernetes/labels/app")).isEqualTo(record.required("service"));
            previous = time;
            pods.add(record.requiredAt("/kubernetes/pod_name").asText());
            messageLength += record.required("message").asText().length();
        }
        assertThat(pods).hasSize(RECORDS);
        assertThat(pods.elementSet()).hasSizeBetween(200, 400);
        assertThat(pods.entrySet())
                .anyMatch(
                        pod -> pod.getCount() > 5 * RECORDS / pods.elementSet().size());
        assertThat(ndjson.length() / RECORDS).isBetween(720, 760);
        assertThat(messageLength / ndjson.length()).isBetween(0.17, 0.25);
    }

    @Test
    void folderLinesGetNewNumbersAndAmbiguousOnesAreLeftOut(@TempDir Path folder) throws IOException {
        Files.write(folder.resolve("app.log"), List.of("served {block} 1234567", "served RequestHandler"));
        Dataset dataset = new Dataset(1, 1_000, END, folder);
        List<String> borrowed = LongStream.range(0, dataset.records())
                .mapToObj(index -> dataset.record(index).message())
                .filter(message -> message.startsWith("served "))
                .distinct()
                .toList();
        assertThat(borrowed).hasSizeBetween(400, 600).allMatch(message -> message.matches("served \\{block} \\d{7}"));
    }

    private static String ndjson(long seed) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        NdjsonBodies.writeAll(new Dataset(seed, RECORDS, END, null), out);
        return out.toString(UTF_8);
    }
}
