package io.o2lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Short-lived proof that a call comes from a node of this cluster. The secret itself never crosses the network. */
public final class ClusterTokens {
    // Long enough for clocks that disagree a little.
    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final Pattern TOKEN = Pattern.compile("(\\d{1,18})\\.\\p{XDigit}{64}");

    private static final String USER_PREFIX = "o2n_";
    private static final Pattern USER_TOKEN = Pattern.compile(USER_PREFIX + "((?:\\p{XDigit}{2}){1,2000}+)_(.+)");
    // Every other subject is a path.
    private static final String USER_SUBJECT = "user ";

    private final HashFunction signature;
    private final InstantSource clock;

    public ClusterTokens(String secret, InstantSource clock) {
        this.signature = Hashing.hmacSha256(secret.getBytes(UTF_8));
        this.clock = clock;
    }

    /** The token is good for that subject alone. */
    public String issue(String subject) {
        return issue(subject, LIFETIME);
    }

    public String issue(String subject, Duration lifetime) {
        return sign(subject, clock.instant().plus(lifetime).getEpochSecond());
    }

    public boolean isValid(String token, String subject) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) {
            return false;
        }
        long expiry = Long.parseLong(parts.group(1));
        return expiry > clock.instant().getEpochSecond()
                && MessageDigest.isEqual(
                        token.getBytes(UTF_8), sign(subject, expiry).getBytes(UTF_8));
    }

    /** A password with which a node signs in to SQL as the user. */
    public String issueFor(String user) {
        return USER_PREFIX + HexFormat.of().formatHex(user.getBytes(UTF_8)) + "_" + issue(USER_SUBJECT + user);
    }

    /** The user whom a password names, if it is a token for them and has not expired. */
    public Optional<String> userOf(String password) {
        Matcher parts = USER_TOKEN.matcher(password);
        return parts.matches()
                ? Optional.of(new String(HexFormat.of().parseHex(parts.group(1)), UTF_8))
                        .filter(user -> isValid(parts.group(2), USER_SUBJECT + user))
                : Optional.empty();
    }

    private String sign(String subject, long expiry) {
        return expiry + "." + signature.hashString(expiry + "." + subject, UTF_8);
    }
}
