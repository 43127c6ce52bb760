package io.o2lake.format.samples;

import static io.airlift.slice.Slices.utf8Slice;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A metric as files order it.
 *
 * @param table what SQL, rights and retention call it; names that differ in case or punctuation share one
 * @param name as it was sent
 * @param streamId of the table when the samples came, so that a table made anew does not bring deleted ones back
 */
public record MetricId(String table, String name, long streamId) implements Comparable<MetricId> {
    /** The stream whose files hold all of an organization's samples. No metric's table has this name. */
    public static final String SAMPLES_STREAM = "_samples";

    private static final int MAX_TABLE_LENGTH = 200;
    private static final Pattern FOREIGN = Pattern.compile("[^a-z0-9_:]+");
    private static final CharMatcher PLAIN = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('0', '9'))
            .or(CharMatcher.anyOf("_:"))
            .precomputed();
    private static final Comparator<MetricId> ORDER =
            Comparator.comparing(MetricId::table).thenComparing(MetricId::name).thenComparingLong(MetricId::streamId);

    public MetricId(String name, long streamId) {
        this(tableOf(name), name, streamId);
    }

    /** Spelled as the names of streams are. What cannot be one gets a hash of the name. */
    public static String tableOf(String name) {
        String table = PLAIN.matchesAllOf(name)
                ? name
                : FOREIGN.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_");
        return table.length() <= MAX_TABLE_LENGTH && !table.equals("_") && !table.equals(SAMPLES_STREAM)
                ? table
                : Ascii.truncate(table, MAX_TABLE_LENGTH - 17, "") + "_"
                        + HexFormat.of().toHexDigits(nameHash(name));
    }

    /** The histogram or summary of which a metric would be a part. */
    public static String familyOf(String name) {
        boolean isPart = name.endsWith("_bucket") || name.endsWith("_sum") || name.endsWith("_count");
        return isPart ? name.substring(0, name.lastIndexOf('_')) : name;
    }

    /** The seed of {@link #seriesHash}. */
    public static long nameHash(String name) {
        return XxHash64.hash(utf8Slice(name));
    }

    public static long seriesHash(long nameHash, Slice labels) {
        return XxHash64.hash(nameHash, labels);
    }

    @Override
    public int compareTo(MetricId other) {
        return ORDER.compare(this, other);
    }
}
