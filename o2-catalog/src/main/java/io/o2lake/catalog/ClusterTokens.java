package io.o2lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Short-lived proof that a call comes from a node of this cluster. The secret itself never crosses the network. */
public final class ClusterTokens {
    // Long enough for clocks that disagree a little.
    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final Pattern TOKEN = Pattern.compile("(\\d{1,18})\\.\\p{XDigit}{64}");

    private final HashFunction signature;
    private final InstantSource clock;

    public ClusterTokens(String secret, InstantSource clock) {
        this.signature = Hashing.hmacSha256(secret.getBytes(UTF_8));
        this.clock = clock;
    }

    /** The token is good for that subject alone. */
    public String issue(String subject) {
        return sign(subject, clock.instant().plus(LIFETIME).getEpochSecond());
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

    private String sign(String subject, long expiry) {
        return expiry + "." + signature.hashString(expiry + "." + subject, UTF_8);
    }
}
