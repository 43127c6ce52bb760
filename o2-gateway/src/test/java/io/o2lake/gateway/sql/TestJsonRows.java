package io.o2lake.gateway.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.client.ClientStandardTypes;
import io.trino.client.ClientTypeSignature;
import io.trino.client.Column;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestJsonRows {
    @ParameterizedTest
    @CsvSource({
        "2026-03-01 12:34:56.789012 UTC, 2026-03-01T12:34:56.789012Z",
        "2026-03-01 12:34:56 UTC, 2026-03-01T12:34:56Z",
        "1969-12-31 23:59:59.999999999 UTC, 1969-12-31T23:59:59.999999Z",
        "0001-01-01 00:00:00.000 UTC, 0001-01-01T00:00:00Z",
        "+12026-03-01 00:00:00.000 UTC, +12026-03-01T00:00:00Z",
        "2026-03-01 12:34:56.789 Europe/Paris, 2026-03-01T11:34:56.789Z",
        "2026-03-01 12:34:56.789 +05:30, 2026-03-01T07:04:56.789Z"
    })
    void aTimeWithAZoneIsEpochMicroseconds(String text, Instant time) {
        String type = ClientStandardTypes.TIMESTAMP_WITH_TIME_ZONE;
        Column column = new Column("t", type, new ClientTypeSignature(type));
        assertThat(JsonRows.of(List.of(column), List.of(text)).path("t").asLong())
                .isEqualTo(ChronoUnit.MICROS.between(Instant.EPOCH, time));
    }
}
