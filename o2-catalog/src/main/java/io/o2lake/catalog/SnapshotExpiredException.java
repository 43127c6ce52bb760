package io.o2lake.catalog;

/** Files that a snapshot needs have been deleted, because they were removed longer ago than the grace period. */
public final class SnapshotExpiredException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SnapshotExpiredException(StreamName stream) {
        super("Files of %s were deleted while the query ran: run it again, or raise compactor.delete-grace"
                .formatted(stream));
    }
}
