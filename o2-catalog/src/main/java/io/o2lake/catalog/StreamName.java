package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Locale;
import java.util.regex.Pattern;

/** A log stream of an organization. Both names are safe in a path, an object key and an SQL identifier. */
public record StreamName(String org, String name) {
    public static final String TYPE = "logs";

    private static final int MAX_LENGTH = 200;
    private static final Pattern FOREIGN = Pattern.compile("[^a-z0-9_:]+");

    public StreamName {
        checkArgument(
                isValid(org) && isValid(name), "a name has 1 to %s letters, digits, underscores or colons", MAX_LENGTH);
        checkArgument(
                !org.endsWith("_traces") && !org.endsWith("_metrics") && !org.equals("information_schema"),
                "'%s' cannot name an organization: SQL uses that name for something else",
                org);
    }

    /** Reads names as a shipper sends them: {@code Web--API.v2} is the stream {@code web_api_v2}. */
    public static StreamName normalized(String org, String stream) {
        String name = FOREIGN.matcher(stream.toLowerCase(Locale.ROOT)).replaceAll("_");
        // Otherwise all names in another script would be the one stream "_".
        checkArgument(!name.equals("_") || stream.equals("_"), "a stream's name needs a Latin letter or a digit");
        return new StreamName(org.toLowerCase(Locale.ROOT), name);
    }

    static StreamName fromPath(String path) {
        return new StreamName(path.substring(0, path.indexOf('/')), path.substring(path.lastIndexOf('/') + 1));
    }

    private static boolean isValid(String name) {
        return !name.isEmpty()
                && name.length() <= MAX_LENGTH
                && !FOREIGN.matcher(name).find();
    }

    /** As in object keys and {@code file_list}. */
    public String path() {
        return org + "/" + TYPE + "/" + name;
    }

    @Override
    public String toString() {
        return org + "." + name;
    }
}
