package io.o2lake.catalog;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a data file and its sidecar lie in the store.
 *
 * @param date the UTC hour of its rows, as {@code YYYY/MM/DD/HH}
 * @param file the rest of the key: its partition's folders, and a name
 */
public record FileKey(StreamName stream, String date, String file) {
    public static final long HOUR_MICROS = 3_600_000_000L;
    public static final String ROOT = "files";
    public static final String MARKER_SUFFIX = ".expired";

    private static final DateTimeFormatter HOUR =
            DateTimeFormatter.ofPattern("uuuu/MM/dd/HH", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String EXTENSION = ".parquet";
    private static final Pattern DATA_KEY = Pattern.compile(
            ROOT + "/([a-z0-9_:]+/(?:logs|traces|metrics)/[a-z0-9_:]+)/(\\d{4}(?:/\\d\\d){3})/(.+\\.parquet)");

    /** A key that no other file has, in the hour of the given time. The partition is empty, or ends with a slash. */
    public static FileKey create(StreamName stream, long micros, String partition) {
        return new FileKey(
                stream,
                HOUR.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)),
                partition + UUID.randomUUID() + EXTENSION);
    }

    /** Empty if the object is no data file. */
    public static Optional<FileKey> parse(String dataKey) {
        Matcher parts = DATA_KEY.matcher(dataKey);
        return parts.matches()
                ? Optional.of(new FileKey(StreamName.fromPath(parts.group(1)), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    public String partition() {
        return file.substring(0, file.lastIndexOf('/') + 1);
    }

    public String dataKey() {
        return ROOT + "/" + stream.path() + "/" + date + "/" + file;
    }

    public String sidecarKey() {
        String name = file.substring(0, file.length() - EXTENSION.length());
        return "%s/%s/index/%s_%s/%s/%s.o2ix".formatted(ROOT, stream.org(), stream.name(), stream.type(), date, name);
    }

    /** An empty object here says that retention has removed the file. */
    public String markerKey() {
        return dataKey() + MARKER_SUFFIX;
    }
}
