package io.o2lake.promql.math;

import io.o2lake.promql.series.Histogram;
import io.o2lake.promql.series.Histogram.ResetHint;
import java.util.Arrays;
import java.util.EnumSet;

/** Adds and subtracts histograms of any layouts, which it coarsens as far as it must. */
public final class HistogramSum {
    private final EnumSet<ResetHint> hints = EnumSet.noneOf(ResetHint.class);
    private Layout layout;
    private Sums sums;
    private int terms;
    private boolean mixesKinds;
    private boolean changedBounds;

    public HistogramSum(Histogram first) {
        layout = Layout.of(first);
        sums = new Sums(layout.slots());
        add(first, 1);
    }

    public HistogramSum plus(Histogram term) {
        add(term, 1);
        return this;
    }

    public HistogramSum minus(Histogram term) {
        add(term, -1);
        return this;
    }

    public void merge(HistogramSum other) {
        hints.addAll(other.hints);
        terms += other.terms;
        mixesKinds |= other.mixesKinds;
        changedBounds |= other.changedBounds;
        if (makeRoom(other.dividedBy(1))) {
            int[] slots = layout.slotsOf(other.layout);
            for (int slot = 0; slot < slots.length; slot++) {
                sums.add(slots[slot], other.sums, slot);
            }
        }
    }

    private void add(Histogram term, double sign) {
        hints.add(term.hint());
        terms++;
        Layout own = Layout.of(term);
        if (layout.isSame(own)) {
            for (int slot = 0; slot < own.slots(); slot++) {
                sums.add(slot, sign * Layout.value(term, slot));
            }
        } else if (makeRoom(term)) {
            int[] slots = layout.slotsOf(own);
            for (int slot = 0; slot < slots.length; slot++) {
                sums.add(slots[slot], sign * Layout.value(term, slot));
            }
        }
    }

    private boolean makeRoom(Histogram term) {
        mixesKinds |= term.isCustom() != (layout.schema() == Histogram.CUSTOM_SCHEMA);
        if (mixesKinds) {
            return false;
        }
        changedBounds |= !Arrays.equals(layout.bounds(), term.customBounds());
        Layout common = Layout.common(dividedBy(1), term);
        if (!common.isSame(layout)) {
            Sums moved = new Sums(common.slots());
            int[] slots = common.slotsOf(layout);
            for (int slot = 0; slot < slots.length; slot++) {
                moved.add(slots[slot], sums, slot);
            }
            layout = common;
            sums = moved;
        }
        return true;
    }

    /** Exponential and custom buckets have no sum. */
    public boolean mixesKinds() {
        return mixesKinds;
    }

    /** Custom buckets differed, and only the bounds that all have are left. */
    public boolean changedBounds() {
        return changedBounds;
    }

    public boolean hasConflictingHints() {
        return hints.contains(ResetHint.RESET) && hints.contains(ResetHint.NOT_RESET);
    }

    public int slots() {
        return layout.slots();
    }

    public Histogram total() {
        return dividedBy(1);
    }

    public Histogram mean() {
        return dividedBy(terms);
    }

    private Histogram dividedBy(int count) {
        ResetHint hint = hints.contains(ResetHint.GAUGE)
                ? ResetHint.GAUGE
                : hints.size() == 1 ? hints.iterator().next() : ResetHint.UNKNOWN;
        return layout.histogram(hint, slot -> sums.dividedBy(slot, count));
    }
}
