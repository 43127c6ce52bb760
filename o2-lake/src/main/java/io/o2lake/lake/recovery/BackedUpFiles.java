package io.o2lake.lake.recovery;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Removals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a restored backup says of one stream's files. For a new catalog it says nothing. */
final class BackedUpFiles {
    private final List<LakeFile> live;
    private final Set<FileKey> removed;

    /** {@code removed} may also have the files of other streams. */
    BackedUpFiles(Catalog catalog, long streamId, Set<FileKey> removed) {
        this.live = catalog.files().live(streamId, Long.MIN_VALUE, Long.MAX_VALUE).stream()
                .map(FileList.Entry::file)
                .toList();
        this.removed = removed;
    }

    static Set<FileKey> removedIn(Catalog catalog) {
        return catalog.removals().due(Duration.ZERO, Integer.MAX_VALUE).stream()
                .map(Removals.Removed::key)
                .collect(toSet());
    }

    Set<FileKey> liveKeys() {
        return live.stream().map(LakeFile::key).collect(toSet());
    }

    /**
     * The unreadable files whose rows no other files hold. If only some inputs of such a file are left, those are taken
     * out of {@code chosen}, or they would double its rows once it is mended.
     */
    List<LakeFile> damaged(Set<String> unreadable, List<StoredFile> stored, List<LakeFile> chosen) {
        Set<String> replaced = stored.stream()
                .flatMap(file -> file.origin().replaces().stream())
                .collect(toSet());
        Map<String, List<LakeFile>> byFolder = live.stream()
                .filter(file -> unreadable.contains(file.key().dataKey())
                        && !replaced.contains(file.key().file()))
                .collect(groupingBy(BackedUpFiles::folder));
        List<LakeFile> damaged = new ArrayList<>();
        byFolder.forEach((folder, files) -> {
            List<LakeFile> inputs = chosen.stream()
                    .filter(file -> removed.contains(file.key()) && folder(file).equals(folder))
                    .toList();
            if (records(inputs) != records(files)) {
                chosen.removeAll(inputs);
                damaged.addAll(files);
            }
        });
        return damaged;
    }

    private static String folder(LakeFile file) {
        return file.key().date() + "/" + file.key().partition();
    }

    private static long records(List<LakeFile> files) {
        return files.stream().mapToLong(LakeFile::records).sum();
    }
}
