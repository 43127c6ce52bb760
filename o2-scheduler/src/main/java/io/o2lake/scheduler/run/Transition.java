package io.o2lake.scheduler.run;

import com.google.common.collect.Maps;
import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.run.Instance.Finding;
import io.o2lake.scheduler.run.Instance.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one evaluation does to an alert's instances. */
final class Transition {
    final List<Instance> kept = new ArrayList<>();
    final List<Instance> changed = new ArrayList<>();
    final List<Instance> toAnnounce = new ArrayList<>();

    /** They were announced, and have ended. */
    final List<Instance> recovered = new ArrayList<>();

    private final Rule.Policy policy;
    private final Instant time;
    private final boolean muted;

    Transition(List<Instance> before, List<Finding> findings, Rule.Policy policy, Instant time, boolean muted) {
        this.policy = policy;
        this.time = time;
        this.muted = muted;
        Map<Object, Instance> left = new LinkedHashMap<>(
                Maps.uniqueIndex(before, instance -> instance.finding().identity()));
        for (Finding finding : findings) {
            Instance old = left.remove(finding.identity());
            active(
                    old == null
                            ? new Instance(finding, Phase.OK, time, time, false, Optional.empty())
                            : old.seen(finding, time));
        }
        left.values().forEach(this::inactive);
    }

    private void active(Instance old) {
        Instance instance = old.phase() == Phase.OK ? old.entering(Phase.PENDING, time) : old;
        if (instance.phase() == Phase.PENDING && hasPassed(instance.since(), policy.pending())) {
            instance = instance.entering(Phase.FIRING, time);
        }
        if (instance.phase() != old.phase()) {
            changed.add(instance);
        }
        kept.add(announcedIfDue(instance, policy.reminds()));
    }

    private void inactive(Instance old) {
        if (old.phase() == Phase.FIRING && !hasPassed(old.lastActive(), policy.keepFiring())) {
            kept.add(announcedIfDue(old, false));
            return;
        }
        Instance instance = old.phase() == Phase.OK ? old : old.entering(Phase.OK, time);
        if (old.phase() != Phase.OK) {
            changed.add(instance);
        }
        if (old.announced()) {
            recovered.add(old);
        }
        if (isSilent(instance)) {
            kept.add(instance);
        }
    }

    private Instance announcedIfDue(Instance instance, boolean again) {
        if (instance.phase() != Phase.FIRING || muted || isSilent(instance) || (instance.announced() && !again)) {
            return instance;
        }
        toAnnounce.add(instance.announcedAt(time));
        return toAnnounce.getLast();
    }

    private boolean isSilent(Instance instance) {
        return instance.notifiedAt()
                .filter(last -> !hasPassed(last, policy.silence()))
                .isPresent();
    }

    private boolean hasPassed(Instant start, Duration length) {
        return length.isZero() || !time.isBefore(start.plus(length));
    }
}
