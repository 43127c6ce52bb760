package io.o2lake.format.partition;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One level of folders. A folder's name says how it was made, so files of any earlier settings can be pruned by it.
 * Values count by their text, which is the same whatever types their column has had.
 *
 * @param buckets how many folders the values are hashed into, or 0 for a folder a value
 */
public record PartitionKey(String field, int buckets) {
    public static final int MAX_BUCKETS = 1024;

    private static final String MISSING = "null";
    private static final String HASHED = "-hash";
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_-]{1,64}");
    private static final CharMatcher UNSAFE = CharMatcher.forPredicate(
            character -> !PLAIN.matcher(character.toString()).matches());

    public PartitionKey {
        checkArgument(buckets >= 0 && buckets <= MAX_BUCKETS, "a hash partition has 1 to %s buckets", MAX_BUCKETS);
    }

    /** As {@code service=cart} or {@code user-hash16=3}. */
    public String folder(@Nullable String value) {
        if (buckets == 0) {
            return encode(field) + "=" + (value == null ? MISSING : encode(value));
        }
        return encode(field) + HASHED + buckets + "="
                + (value == null
                        ? MISSING
                        : Math.floorMod(
                                Hashing.murmur3_32_fixed()
                                        .hashString(value, UTF_8)
                                        .asInt(),
                                buckets));
    }

    /** Whether a file in these folders may have one of the values, or null if that is wanted, in the field. */
    public static boolean mayHold(String folders, String field, Collection<String> values, boolean orNull) {
        String name = encode(field);
        for (String folder : Splitter.on('/').omitEmptyStrings().split(folders)) {
            String kind = folder.substring(0, folder.indexOf('='));
            if (kind.equals(name) || kind.startsWith(name + HASHED)) {
                PartitionKey key = new PartitionKey(
                        field,
                        kind.equals(name) ? 0 : Integer.parseInt(kind.substring(name.length() + HASHED.length())));
                return (orNull && key.folder(null).equals(folder))
                        || values.stream().anyMatch(value -> key.folder(value).equals(folder));
            }
        }
        return true;
    }

    /** Text that is not safe as it is gets a digest, behind a dot that plain text never has. */
    private static String encode(String text) {
        if (PLAIN.matcher(text).matches() && !text.equals(MISSING)) {
            return text;
        }
        return UNSAFE.replaceFrom(text.substring(0, Math.min(text.length(), 31)), '_') + "."
                + Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
    }
}
