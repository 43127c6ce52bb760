package io.o2lake.format.column;

import java.util.Set;

/** The columns that the product adds to every stream. */
public final class OwnColumns {
    /** Event time in epoch microseconds. */
    public static final String TIMESTAMP = "_timestamp";
    /** What was sent as the event time, when it did not read as one. */
    public static final String TIMESTAMP_RAW = "_timestamp_raw";
    /** Orders rows as they arrived, and is a row's position in its WAL. */
    public static final String SEQUENCE = "_seq";
    /** Stands for all searchable text of a row; it is never stored. */
    public static final String TEXT = "_text";
    /** A JSON object of the fields that have no column. */
    public static final String OVERFLOW = "_all";

    public static final Set<String> NAMES = Set.of(TIMESTAMP, TIMESTAMP_RAW, SEQUENCE, TEXT, OVERFLOW);

    private OwnColumns() {}
}
