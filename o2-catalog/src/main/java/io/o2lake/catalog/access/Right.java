package io.o2lake.catalog.access;

/** What a call needs. */
public enum Right {
    /** Nothing but valid credentials. The call itself shows only what concerns the caller. */
    SIGN_IN("sign in to"),
    /** Any role, by an account's own password or token and not by a secret that is only for ingest. */
    MEMBER("manage an account in"),
    INGEST("send records to"),
    READ("read"),
    /** Creating and deleting streams, and changing their settings. */
    EDIT("change"),
    /** An organization's users and tokens. */
    ADMINISTER("administer"),
    /** Organizations, quotas and nodes. Only the root user has it. */
    OPERATE("operate");

    private final String verb;

    Right(String verb) {
        this.verb = verb;
    }

    /** Completes "may not … the stream". */
    public String verb() {
        return verb;
    }

    public boolean needsOrganization() {
        return this != SIGN_IN && this != OPERATE;
    }
}
