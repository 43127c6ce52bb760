package io.o2lake.catalog;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;

/**
 * Where a data file and its sidecar lie in the store.
 *
 * @param date the UTC hour of its rows, as {@code YYYY/MM/DD/HH}
 * @param file the rest of the key
 */
public record FileKey(StreamName stream, String date, String file) {
    public static final long HOUR_MICROS = 3_600_000_000L;

    private static final DateTimeFormatter HOUR =
            DateTimeFormatter.ofPattern("uuuu/MM/dd/HH", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String EXTENSION = ".parquet";

    /** A key that no other file has, in the hour of the given time. */
    public static FileKey create(StreamName stream, long micros) {
        return new FileKey(
                stream, HOUR.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)), UUID.randomUUID() + EXTENSION);
    }

    public String dataKey() {
        return "files/%s/%s/%s".formatted(stream.path(), date, file);
    }

    public String sidecarKey() {
        String name = file.substring(0, file.length() - EXTENSION.length());
        return "files/%s/index/%s_%s/%s/%s.o2ix".formatted(stream.org(), stream.name(), StreamName.TYPE, date, name);
    }
}
