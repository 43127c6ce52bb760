package io.o2lake.format.partition;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TestPartitionKey {
    private static final List<String> PIECES = List.of(
            "a",
            "A",
            "b",
            "0",
            "_",
            "-",
            ".",
            "..",
            "/",
            "\\",
            "=",
            "%2F",
            " ",
            "\n",
            "\0",
            "?",
            "*",
            ":",
            "é",
            "e\u0301",
            "连",
            "😀",
            "null",
            "-hash4",
            "x".repeat(31),
            "x".repeat(64));

    @Test
    void plainValuesAndBucketsHaveFixedNames() {
        PartitionKey byValue = new PartitionKey("service", 0);
        assertThat(byValue.folder("cart-2")).isEqualTo("service=cart-2");
        assertThat(byValue.folder(null)).isEqualTo("service=null");
        assertThat(byValue.folder("")).isEqualTo("service=.e3b0c44298fc1c149afbf4c8996fb924");
        // Murmur3 of "hello" is 0x248bfa47.
        assertThat(new PartitionKey("user", 16).folder("hello")).isEqualTo("user-hash16=7");
        assertThatThrownBy(() -> new PartitionKey("user", 1025)).hasMessageContaining("1 to 1024 buckets");
    }

    @Test
    void anyValueGetsASafeFolderOfItsOwn() {
        Random random = new Random(1);
        PartitionKey key = new PartitionKey("größe", 0);
        Map<String, Optional<String>> values = new HashMap<>(Map.of(key.folder(null), Optional.empty()));
        for (int round = 0; round < 10_000; round++) {
            String value = text(random);
            // A value may also spell the folder of another.
            for (String text :
                    List.of(value, key.folder(value).substring(key.folder(value).indexOf('=') + 1))) {
                String folder = key.folder(text);
                assertThat(folder).matches("[\\w.-]{1,64}=[\\w.-]{1,64}").doesNotEndWith(".");
                assertThat(values.computeIfAbsent(folder, _ -> Optional.of(text)))
                        .hasValue(text);
            }
        }
    }

    @Test
    void aFolderIsRuledOutExactlyWhenTheValueGoesElsewhere() {
        Random random = new Random(2);
        List<String> fields = Arrays.asList("a", "a_b", "ä", "ö", "a".repeat(255));
        for (int round = 0; round < 5000; round++) {
            Collections.shuffle(fields, random);
            PartitionKey key = new PartitionKey(fields.get(0), random.nextBoolean() ? 0 : 1 + random.nextInt(8));
            String stored = random.nextInt(9) == 0 ? null : text(random);
            String folders = new PartitionKey(fields.get(1), random.nextInt(3)).folder(text(random)) + "/"
                    + key.folder(stored) + "/";
            String wanted = stored == null || random.nextBoolean() ? text(random) : stored;

            assertThat(PartitionKey.mayHold(folders, key.field(), List.of(wanted), false))
                    .isEqualTo(key.folder(wanted).equals(key.folder(stored)));
            assertThat(PartitionKey.mayHold(folders, key.field(), List.of(), true))
                    .isEqualTo(stored == null);
            assertThat(PartitionKey.mayHold(folders, fields.get(2), List.of(wanted), false))
                    .isTrue();
        }
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(5), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
