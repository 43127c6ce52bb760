package io.o2lake.catalog.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.o2lake.catalog.Secrets;
import java.util.regex.Pattern;

/** Secrets that we make. They cannot be guessed, so a fast hash keeps them safe, and failures need not hold them up. */
public enum Tokens {
    SERVICE_ACCOUNT("o2sa_"),
    INGEST("o2oi_"),
    PASSCODE("o2pc_"),
    /** By which the commands on a server's machine sign in as root. */
    LOCAL("o2lo_");

    private static final Pattern FORM = Pattern.compile("o2[a-z]{2}_[0-9a-f]{48}");

    private final String prefix;

    Tokens(String prefix) {
        this.prefix = prefix;
    }

    public String generate() {
        return prefix + Secrets.generate();
    }

    public static boolean isToken(String secret) {
        return FORM.matcher(secret).matches();
    }

    public static String hash(String token) {
        return Hashing.sha256().hashString(token, UTF_8).toString();
    }
}
