package io.o2lake.compactor.crash;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.o2lake.ingester.WatchedFiles;
import java.io.IOException;
import java.util.Random;
import java.util.Set;

/** Fails at most one step of each attempt, and sometimes the like steps after it. Rare kinds of step are preferred. */
final class Faults {
    private enum Kind {
        ONCE(Set.of()),
        FULL_DISK(Set.of(WatchedFiles.Action.CREATE_FOLDER, WatchedFiles.Action.CREATE, WatchedFiles.Action.WRITE)),
        DEAD_DISK(Set.of(WatchedFiles.Action.values()));

        @SuppressWarnings("ImmutableEnumChecker")
        private final Set<WatchedFiles.Action> alsoFails;

        Kind(Set<WatchedFiles.Action> alsoFails) {
            this.alsoFails = alsoFails;
        }
    }

    private static final int RARITY = 5;

    final Multiset<Step> failed = EnumMultiset.create(Step.class);
    private final Random random;
    private boolean armed;
    private boolean struck;
    private Kind kind = Kind.ONCE;

    Faults(Random random) {
        this.random = random;
    }

    void arm() {
        armed = true;
    }

    /** Says whether a step has failed since {@link #arm}. */
    boolean heal() {
        boolean wasStruck = struck;
        armed = false;
        struck = false;
        kind = Kind.ONCE;
        return wasStruck;
    }

    void onDisk(Step step, WatchedFiles.Action action) throws IOException {
        if (strikes(step)) {
            kind = Kind.values()[random.nextInt(Kind.values().length)];
        } else if (!kind.alsoFails.contains(action)) {
            return;
        }
        throw new IOException(kind == Kind.FULL_DISK ? "No space left on device" : "Input/output error");
    }

    void inCatalog(Step step) throws IOException {
        if (strikes(step)) {
            throw new IOException("Connection reset");
        }
    }

    private boolean strikes(Step step) {
        if (!armed || random.nextInt(1 + RARITY * failed.count(step)) > 0) {
            return false;
        }
        failed.add(step);
        armed = false;
        struck = true;
        return true;
    }
}
