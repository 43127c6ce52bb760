package io.o2lake.lake;

import java.nio.file.Path;

/** Where a data folder has its catalog and its files, unless the settings name other places. */
public record DataLayout(Path root) {
    public Path catalog() {
        return root.resolve("db/metadata.sqlite");
    }

    public Path lake() {
        return root.resolve("lake");
    }
}
