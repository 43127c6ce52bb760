package io.o2lake.catalog;

import java.security.SecureRandom;
import java.util.HexFormat;

public final class Secrets {
    private Secrets() {}

    /** 192 random bits, as text that is safe in a shell, a URL and a header. */
    public static String generate() {
        byte[] bits = new byte[24];
        new SecureRandom().nextBytes(bits);
        return HexFormat.of().formatHex(bits);
    }
}
