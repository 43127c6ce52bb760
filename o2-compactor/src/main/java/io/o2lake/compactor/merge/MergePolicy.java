package io.o2lake.compactor.merge;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import io.o2lake.catalog.FileHealth;
import io.o2lake.catalog.FileList;
import io.o2lake.catalog.LakeFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Chooses what to merge in one hour. A file is rewritten only into one that has several times its rows, so each row is
 * rewritten only a few times, however its hour's files arrive.
 */
public record MergePolicy(long targetBytes) {
    private static final int MAX_INPUTS = 256;
    private static final int TIER_FILES = 8;
    private static final int TIER_GROWTH = 4;
    private static final double FINAL_GROWTH = 1.5;
    // A second file of this size costs each query more than its rewriting costs once.
    private static final long TRIFLE_BYTES = 256 << 10;

    /**
     * The next merge of each partition that has one.
     *
     * @param whole whether no more files are expected, so that it pays to merge even two
     */
    public List<List<FileList.Entry>> choose(List<FileList.Entry> hour, boolean whole) {
        return hour.stream()
                .filter(entry -> entry.health() != FileHealth.BAD_DATA)
                .collect(groupingBy(entry -> entry.file().key().partition(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(partition -> chooseIn(partition, whole))
                .filter(inputs -> !inputs.isEmpty())
                .toList();
    }

    private List<FileList.Entry> chooseIn(List<FileList.Entry> partition, boolean whole) {
        List<FileList.Entry> small = partition.stream()
                .filter(entry -> entry.file().storedBytes() <= targetBytes / 2)
                .sorted(Comparator.comparingLong(entry -> entry.file().records()))
                .limit(MAX_INPUTS)
                .toList();
        int chosen = 0;
        long rows = 0;
        for (int count = 1; count <= small.size(); count++) {
            LakeFile largest = small.get(count - 1).file();
            rows += largest.records();
            boolean pays = whole
                    ? count >= 2 && (rows >= FINAL_GROWTH * largest.records() || largest.storedBytes() < TRIFLE_BYTES)
                    : count >= TIER_FILES && rows >= TIER_GROWTH * largest.records();
            chosen = pays ? count : chosen;
        }
        return chosen > 0
                ? earliestThatFit(small.subList(0, chosen))
                : partition.stream()
                        .filter(entry -> entry.health() == FileHealth.BAD_SIDECAR)
                        .limit(1)
                        .toList();
    }

    private List<FileList.Entry> earliestThatFit(List<FileList.Entry> candidates) {
        List<FileList.Entry> inputs = new ArrayList<>();
        long bytes = 0;
        for (FileList.Entry entry : ImmutableList.sortedCopyOf(
                Comparator.comparingLong(next -> next.file().minMicros()), candidates)) {
            bytes += entry.file().storedBytes();
            if (bytes > targetBytes) {
                break;
            }
            inputs.add(entry);
        }
        return inputs;
    }
}
