package io.o2lake.compactor.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.o2lake.ingester.TestingLake;
import io.o2lake.ingester.WatchedFiles;
import io.o2lake.lake.recovery.Check;
import io.o2lake.lake.recovery.Recovery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a power cut before some step would leave, and what had been promised by then.
 *
 * @param backup the latest of the catalog, if there is one
 */
record Cut(String name, Step step, DiskCache.Image disk, byte[] catalog, Optional<byte[]> backup, Ledger ledger) {
    /** Starts on what is left. */
    void verifyRestart(Path folder, WatchedCatalog spare) throws Exception {
        spare.load(catalog);
        TestingLake lake = open(folder, spare);
        try {
            lake.start();
            ledger.verify(lake);
            assertThat(lake.lake().catalog().wals().unfinished()).isEmpty();
            assertThat(new Check(lake.lake(), false).run().faults()).isEmpty();
        } finally {
            close(lake, folder);
        }
    }

    /** Starts on what is left, but for the catalog. What the new catalog calls needless is then deleted. */
    void verifyRebuild(Path folder, WatchedCatalog spare, boolean fromBackup) throws Exception {
        spare.lose();
        TestingLake lake = open(folder, spare);
        try {
            if (fromBackup && backup.isPresent()) {
                Lakes.restore(lake, backup.get());
            } else if (!ledger.rows().isEmpty()) {
                Recovery.run(lake.lake());
            } else {
                return;
            }
            lake.start();
            ledger.verify(lake);
            Lakes.purge(lake);
            ledger.verify(lake);
        } finally {
            close(lake, folder);
        }
    }

    private TestingLake open(Path folder, WatchedCatalog spare) throws IOException {
        disk.writeTo(Files.createDirectory(folder));
        return Lakes.unstarted(new WatchedFiles().wrapPath(folder), spare);
    }

    private static void close(TestingLake lake, Path folder) throws IOException {
        lake.crash();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
