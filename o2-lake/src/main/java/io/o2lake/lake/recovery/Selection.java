package io.o2lake.lake.recovery;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.o2lake.catalog.FileKey;
import io.o2lake.catalog.LakeFile;
import io.o2lake.catalog.Rebuild;
import io.o2lake.catalog.Removals;
import io.o2lake.lake.publish.FileOrigin;
import io.o2lake.lake.publish.Insertion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses, among all files of one stream in the store, those that hold each row once. Besides the live ones there are
 * replaced and expired files, and flushes and merges that were written but never published.
 */
final class Selection {
    /** How surely a flush was published, or holds what the published one does. */
    private enum Evidence {
        NONE,
        /** Another flush starts where it ends. */
        CONTINUED,
        /** All of its files were written. */
        WHOLE,
        /** One of its files was merged, has expired or is listed in a backup. */
        PUBLISHED
    }

    /** The rows of one flush in one hour and partition, which no merge ever divides. */
    private record Piece(long flush, String date, String partition) {}

    private record Position(String walId, long sequence) {}

    final List<LakeFile> live = new ArrayList<>();

    /** Files whose rows others hold, and then expired ones. */
    final List<Rebuild.Removal> removed = new ArrayList<>();

    /** Files of flushes that seem cut short, and whose rows no other file has. Their WAL should still hold those. */
    final List<LakeFile> unfinished = new ArrayList<>();

    final Map<String, Long> watermarks = new HashMap<>();

    private final Map<String, RangeSet<Long>> covered = new HashMap<>();

    /** {@code published} are flushes that are known to be so by other means. */
    Selection(List<StoredFile> files, Set<FileKey> backedUp, Set<FileOrigin.Flush> published) {
        Set<FileOrigin.Flush> flushes = chooseFlushes(files, backedUp, published);
        Set<Piece> taken = new HashSet<>();
        List<Rebuild.Removal> expired = new ArrayList<>();
        // Of two files with the same rows, the later either is the live one or holds exactly the rows of live ones.
        for (StoredFile stored : files.stream()
                .sorted(Comparator.comparing(StoredFile::expired)
                        .thenComparingLong(file -> file.origin().ordinal())
                        .thenComparing(file -> file.origin().endsFlush())
                        .reversed())
                .toList()) {
            LakeFile file = stored.file();
            List<FileOrigin.Flush> sources = stored.origin().flushes();
            List<Piece> pieces = sources.stream()
                    .map(flush -> new Piece(
                            flush.ordinal(), file.key().date(), file.key().partition()))
                    .toList();
            if (stored.expired()) {
                taken.addAll(pieces);
                expired.add(new Rebuild.Removal(file, Removals.Kind.MARKED));
            } else if (flushes.containsAll(sources) && pieces.stream().noneMatch(taken::contains)) {
                taken.addAll(pieces);
                live.add(file);
            } else if (sources.stream().allMatch(flush -> covered(flush).encloses(rows(flush)))) {
                removed.add(new Rebuild.Removal(file, Removals.Kind.REPLACED));
            } else {
                unfinished.add(file);
            }
        }
        removed.addAll(expired);
    }

    /** Of the attempts to publish the same rows, the surest counts, and then the latest. */
    private Set<FileOrigin.Flush> chooseFlushes(
            List<StoredFile> files, Set<FileKey> backedUp, Set<FileOrigin.Flush> published) {
        Set<Position> starts = files.stream()
                .flatMap(file -> file.origin().flushes().stream())
                .map(flush -> new Position(flush.walId(), flush.after()))
                .collect(toSet());
        Map<FileOrigin.Flush, Evidence> evidence = new HashMap<>(Maps.asMap(published, _ -> Evidence.PUBLISHED));
        for (StoredFile file : files) {
            for (FileOrigin.Flush flush : file.origin().flushes()) {
                evidence.merge(
                        flush,
                        evidence(file, backedUp, starts.contains(new Position(flush.walId(), flush.through()))),
                        Comparators::max);
                // A flush starts at a watermark, so all before it was published, though it may have expired since.
                reach(flush, flush.after());
            }
        }
        Set<FileOrigin.Flush> chosen = new HashSet<>();
        evidence.entrySet().stream()
                .filter(flush -> flush.getValue() != Evidence.NONE)
                .sorted(Map.Entry.<FileOrigin.Flush, Evidence>comparingByValue()
                        .thenComparingLong(flush -> flush.getKey().ordinal())
                        .reversed())
                .map(Map.Entry::getKey)
                .forEachOrdered(flush -> {
                    if (!covered(flush).intersects(rows(flush))) {
                        covered(flush).add(rows(flush));
                        chosen.add(flush);
                        reach(flush, flush.through());
                    }
                });
        return chosen;
    }

    private void reach(FileOrigin.Flush flush, long sequence) {
        if (Insertion.of(flush).isEmpty()) {
            watermarks.merge(flush.walId(), sequence, Math::max);
        }
    }

    private static Evidence evidence(StoredFile file, Set<FileKey> backedUp, boolean continued) {
        if (file.isMerged() || file.expired() || backedUp.contains(file.file().key())) {
            return Evidence.PUBLISHED;
        }
        if (file.origin().endsFlush()) {
            return Evidence.WHOLE;
        }
        return continued ? Evidence.CONTINUED : Evidence.NONE;
    }

    private RangeSet<Long> covered(FileOrigin.Flush flush) {
        return covered.computeIfAbsent(flush.walId(), _ -> TreeRangeSet.create());
    }

    private static Range<Long> rows(FileOrigin.Flush flush) {
        return Range.openClosed(flush.after(), flush.through());
    }
}
