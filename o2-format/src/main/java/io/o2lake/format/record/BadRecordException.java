package io.o2lake.format.record;

/** One record cannot be stored. Its neighbours can. */
public final class BadRecordException extends Exception {
    private static final long serialVersionUID = 1;

    public BadRecordException(String reason) {
        super(reason, null, false, false);
    }
}
