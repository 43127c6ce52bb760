package io.o2lake.promql;

/** A query that has no answer, through no fault of the source. The message is for its author. */
public final class QueryException extends RuntimeException {
    public enum Kind {
        /** It does not parse, or its types do not fit. */
        INVALID,
        /** It cannot be evaluated on this data. */
        EXECUTION,
        TOO_MANY_SAMPLES,
        TIMEOUT,
        CANCELLED
    }

    private final Kind kind;

    public QueryException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
