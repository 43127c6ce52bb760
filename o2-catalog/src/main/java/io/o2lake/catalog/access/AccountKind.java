package io.o2lake.catalog.access;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Locale;

public enum AccountKind {
    /** Has a password, and may be a member of several organizations. */
    USER,
    /** Has a token in place of a password, and one organization. */
    SERVICE_ACCOUNT,
    /** Can only send records, to one organization. */
    INGEST_TOKEN;

    /** How the catalog and its logs name an account. A token's name need be unique only in its organization. */
    public String fullName(String org, String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        checkArgument(
                lower.matches("[a-z0-9][a-z0-9._+'@-]{0,253}"),
                "A name starts with a Latin letter or a digit, and has up to 254 of those and of . _ + ' @ -");
        return this == INGEST_TOKEN ? org + "/" + lower : lower;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
