package io.o2lake.product;

import java.util.Locale;

/** Everyone who might call on the organization {@code acme}. */
enum Who {
    NOBODY,
    WRONG_PASSWORD,
    WRONG_TOKEN,
    REVOKED_TOKEN,
    /** Of the organization {@code globex}. */
    OTHER_ADMIN,
    OTHER_TOKEN,
    INGEST_TOKEN,
    /** An admin's. */
    PASSCODE,
    INGEST_ONLY,
    VIEWER,
    /** A viewer. */
    SERVICE_ACCOUNT,
    /** An editor of the streams {@code app*} alone. */
    LIMITED,
    EDITOR,
    ADMIN,
    ROOT;

    boolean isKnown() {
        return compareTo(OTHER_ADMIN) >= 0;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
