package io.o2lake.compactor.crash;

import io.o2lake.catalog.FileKey;
import io.o2lake.ingester.WatchedFiles;
import java.nio.file.Path;
import java.util.List;

/** The kinds of durable step. A reply is the moment after a commit, when its caller has yet to hear of it. */
enum Step {
    WAL_WRITE,
    WAL_SYNC,
    WAL_REMOVAL,
    UPLOAD,
    MERGE,
    STORE_SYNC,
    MARKER,
    DESCRIPTION,
    DELETE,
    PUBLICATION,
    PUBLICATION_REPLY,
    SWAP,
    SWAP_REPLY,
    COMMIT,
    COMMIT_REPLY;

    /** The step before a commit of these statements, and that after it. */
    static List<Step> ofCommit(String sql) {
        if (!sql.contains("INSERT INTO file_list")) {
            return List.of(COMMIT, COMMIT_REPLY);
        }
        return sql.contains("UPDATE watermarks") ? List.of(PUBLICATION, PUBLICATION_REPLY) : List.of(SWAP, SWAP_REPLY);
    }

    static Step of(WatchedFiles.Change change, Path root, boolean merging) {
        String path = root.relativize(change.path()).toString();
        boolean inStore = path.startsWith("lake");
        return switch (change.action()) {
            case SYNC -> inStore ? STORE_SYNC : WAL_SYNC;
            case DELETE -> inStore ? DELETE : WAL_REMOVAL;
            case CREATE_FOLDER, CREATE, WRITE, TRUNCATE, RENAME -> {
                if (!inStore) {
                    yield WAL_WRITE;
                }
                if (path.startsWith("lake/meta")) {
                    yield DESCRIPTION;
                }
                if (path.contains(FileKey.MARKER_SUFFIX)) {
                    yield MARKER;
                }
                yield merging ? MERGE : UPLOAD;
            }
        };
    }
}
