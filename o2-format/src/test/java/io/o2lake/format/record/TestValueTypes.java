package io.o2lake.format.record;

import static io.o2lake.format.record.Ingested.ingest;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.format.column.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestValueTypes {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true false                               | BOOLEAN     | true false
            9007199254740992 -9007199254740992       | BIGINT      | 9007199254740992 -9007199254740992
            1 9007199254740993                       | WIDE_BIGINT | 1 9007199254740993
            9223372036854775807 -9223372036854775808 | WIDE_BIGINT | 9223372036854775807 -9223372036854775808
            12 0.5 -3                                | DOUBLE      | 12.0 0.5 -3.0
            12 '012' 13                              | VARCHAR     | 12 012 13
            12 0.5 'x' 12 12.0                       | VARCHAR     | 12 0.5 x 12 12
            0.5 9007199254740993                     | VARCHAR     | 0.5 9007199254740993
            9007199254740993 0.5                     | VARCHAR     | 9007199254740993 0.5
            9007199254740992 0.5 'x'                 | VARCHAR     | 9007199254740992 0.5 x
            true 1 null false                        | VARCHAR     | true 1 null false
            """)
    void widensWithoutLoss(String sent, ColumnType type, String stored) {
        Ingested ingested =
                ingest(Stream.of(sent.split(" ")).map("{'v':%s}"::formatted).collect(joining()));
        assertThat(ingested.batches().getFirst().columns()).containsEntry("v", type);
        assertThat(ingested.column("v").stream().map(String::valueOf).collect(joining(" ")))
                .isEqualTo(stored);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.1",
                "0.0",
                "-0.0",
                "1e3",
                "2.50000000000000000000",
                "0.30000000000000004",
                "0.10000000000000001",
                "9007199254740992.0",
                "1748772000.123456",
                "1.7976931348623157e308",
                "4.9e-324",
                "NaN",
                "Infinity",
                "-Infinity"
            })
    void storesAsDouble(String number) {
        assertThat(ingest("{'v':" + number + "}").onlyRow()).isEqualTo(Map.of("v", Double.valueOf(number)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9223372036854775808",
                "-9223372036854775809",
                "123456789012345678901234567890",
                "1e400",
                "1e-400",
                "1e99999999999",
                "1.2345e-323",
                "3.14159265358979323846",
                "9007199254740993.0",
                "12345678901234567.0",
                "9.000000000000001",
                "90071992547409.91"
            })
    void keepsAsTextWhatNoNumberTypeHolds(String number) {
        assertThat(ingest("{'v':" + number + "}").onlyRow()).isEqualTo(Map.of("v", number));
    }

    @Test
    void everyPrintedDoubleStaysThatDouble() {
        List<Double> values =
                new Random(2).longs(3000).mapToObj(Double::longBitsToDouble).toList();
        assertThat(ingest(values.stream().map("{'v':%s}"::formatted).collect(joining()))
                        .column("v"))
                .isEqualTo(values);
    }

    @Test
    void decimalsOfSixteenDigitsKeepThemAll() {
        Random random = new Random(3);
        for (int round = 0; round < 3000; round++) {
            BigDecimal sent = BigDecimal.valueOf(random.nextLong(1, 10_000_000_000_000_000L), random.nextInt(1, 18));
            BigDecimal stored = switch (ingest("{'v':" + sent.toPlainString() + "}")
                    .onlyRow()
                    .get("v")) {
                case Double number -> BigDecimal.valueOf(number);
                case Object text -> new BigDecimal((String) text);
            };
            assertThat(stored).isEqualByComparingTo(sent);
        }
    }
}
