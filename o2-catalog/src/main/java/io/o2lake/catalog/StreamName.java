package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.o2lake.format.samples.MetricId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A stream of an organization. Both names are safe in a path, an object key and an SQL identifier. */
public record StreamName(String org, StreamType type, String name) {

    private static final int MAX_LENGTH = 200;
    private static final Pattern FOREIGN = Pattern.compile("[^a-z0-9_:]+");

    public StreamName {
        checkArgument(
                isValid(org) && isValid(name), "a name has 1 to %s letters, digits, underscores or colons", MAX_LENGTH);
        checkArgument(
                StreamType.ofSchema(org) == StreamType.LOGS && !org.equals("information_schema"),
                "'%s' cannot name an organization: SQL uses that name for something else",
                org);
    }

    /** A log stream. */
    public StreamName(String org, String name) {
        this(org, StreamType.LOGS, name);
    }

    /** The stream that an SQL schema and table stand for. */
    public static StreamName ofTable(String schema, String table) {
        return new StreamName(StreamType.organizationOf(schema), StreamType.ofSchema(schema), table);
    }

    /** Reads names as a shipper sends them: {@code Web--API.v2} is the stream {@code web_api_v2}. */
    public static StreamName normalized(String org, StreamType type, String stream) {
        String name = FOREIGN.matcher(stream.toLowerCase(Locale.ROOT)).replaceAll("_");
        // Otherwise all names in another script would be the one stream "_".
        checkArgument(!name.equals("_") || stream.equals("_"), "a stream's name needs a Latin letter or a digit");
        return new StreamName(org.toLowerCase(Locale.ROOT), type, name);
    }

    static StreamName fromPath(String path) {
        List<String> parts = Splitter.on('/').splitToList(path);
        return new StreamName(parts.get(0), StreamType.parse(parts.get(1)), parts.get(2));
    }

    private static boolean isValid(String name) {
        return !name.isEmpty()
                && name.length() <= MAX_LENGTH
                && !FOREIGN.matcher(name).find();
    }

    /** Whether it is the one stream that has the files of an organization's metrics. */
    public boolean holdsSamples() {
        return type == StreamType.METRICS && name.equals(MetricId.SAMPLES_STREAM);
    }

    /** As in object keys and {@code file_list}. */
    public String path() {
        return org + "/" + type + "/" + name;
    }

    /** The SQL schema that it is a table of. */
    public String schema() {
        return type.schemaOf(org);
    }

    @Override
    public String toString() {
        return schema() + "." + name;
    }
}
