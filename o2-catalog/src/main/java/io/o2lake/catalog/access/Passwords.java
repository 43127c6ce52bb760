package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Argon2id, stored in its usual text form, which records the costs. */
public final class Passwords {
    private static final int MIN_LENGTH = 8;
    private static final int MAX_LENGTH = 256;
    // OWASP's recommendation.
    private static final int MEMORY_KIB = 19 << 10;
    private static final int PASSES = 2;
    private static final Pattern STORED =
            Pattern.compile("\\$argon2id\\$v=19\\$m=(\\d+),t=(\\d+),p=1\\$([^$]+)\\$[^$]+");
    // One at a time, so that hashing takes at most one core and one hash's memory.
    private static final Semaphore TURN = new Semaphore(1, true);

    /** Matches no password, and takes as long as any hash to find that out. */
    public static final String NONE = format(MEMORY_KIB, PASSES, new byte[16], new byte[32]);

    private Passwords() {}

    public static String hash(String password) {
        checkArgument(
                password.length() >= MIN_LENGTH && password.length() <= MAX_LENGTH,
                "A password has %s to %s characters",
                MIN_LENGTH,
                MAX_LENGTH);
        checkArgument(!Tokens.isToken(password), "A token cannot be a password");
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        return hash(password, MEMORY_KIB, PASSES, salt);
    }

    public static boolean matches(String password, String stored) {
        Matcher parts = STORED.matcher(stored);
        return parts.matches()
                && MessageDigest.isEqual(
                        stored.getBytes(UTF_8),
                        hash(
                                        password,
                                        Integer.parseInt(parts.group(1)),
                                        Integer.parseInt(parts.group(2)),
                                        Base64.getDecoder().decode(parts.group(3)))
                                .getBytes(UTF_8));
    }

    /** Some clients send Basic credentials in UTF-8, and some in Latin-1. */
    public static String decode(byte[] sent) {
        return new String(sent, Utf8.isWellFormed(sent) ? UTF_8 : ISO_8859_1);
    }

    private static String hash(String password, int memoryKib, int passes, byte[] salt) {
        byte[] hash = new byte[32];
        TURN.acquireUninterruptibly();
        try {
            Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
            argon2.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                    .withMemoryAsKB(memoryKib)
                    .withIterations(passes)
                    .withSalt(salt)
                    .build());
            argon2.generateBytes(password.getBytes(UTF_8), hash);
        } finally {
            TURN.release();
        }
        return format(memoryKib, passes, salt, hash);
    }

    private static String format(int memoryKib, int passes, byte[] salt, byte[] hash) {
        Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
        return "$argon2id$v=19$m=%s,t=%s,p=1$%s$%s"
                .formatted(memoryKib, passes, base64.encodeToString(salt), base64.encodeToString(hash));
    }
}
