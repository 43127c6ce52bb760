package io.o2lake.catalog;

/** What readers have found out about a file. */
public enum FileHealth {
    SOUND,
    /** The compactor writes the file and its sidecar anew. */
    BAD_SIDECAR,
    /** Merges leave the file alone. */
    BAD_DATA
}
