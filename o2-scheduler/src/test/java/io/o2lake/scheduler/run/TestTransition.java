package io.o2lake.scheduler.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.o2lake.scheduler.rule.Rule;
import io.o2lake.scheduler.run.Instance.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each letter of a script is a minute: x if the condition holds, X if so while the rule is muted. */
class TestTransition {
    @Test
    void firesOnceAndRecoversOnce() {
        assertThat(play(".xxx..x", 0, 0, 0)).isEqualTo(".Fff,.F");
    }

    @Test
    void mustHoldForThePendingTime() {
        assertThat(play("xx.xxxx.", 2, 0, 0)).isEqualTo("pp.ppFf,");
    }

    @Test
    void keepsFiringThroughAGap() {
        assertThat(play("x..x....", 0, 3, 0)).isEqualTo("Ffffff,.");
    }

    @Test
    void aSilenceSpacesNoticesAndHidesFlapping() {
        assertThat(play("xxxxxxx", 0, 0, 3)).isEqualTo("FffFffF");
        assertThat(play("x.x.xxx.", 0, 0, 5)).isEqualTo("F,f.fFf,");
    }

    @Test
    void whatOutlastsAMuteIsAnnouncedAfterIt() {
        assertThat(play("XX.XXx.", 0, 0, 0)).isEqualTo("ff.ffF,");
    }

    /** F is a notice, f fires without one, p is pending, and a comma is a recovery of what was announced. */
    private static String play(String script, int pending, int keepFiring, int silence) {
        Rule.Policy policy = new Rule.Policy(
                Duration.ofMinutes(pending),
                Duration.ofMinutes(keepFiring),
                Duration.ofMinutes(silence),
                silence > 0,
                true);
        Finding finding = new Finding(Instance.Reason.THRESHOLD, Map.of(), Map.of(), "1");
        List<Instance> instances = List.of();
        StringBuilder seen = new StringBuilder();
        for (int minute = 0; minute < script.length(); minute++) {
            char step = script.charAt(minute);
            Transition transition = new Transition(
                    instances,
                    step == '.' ? List.of() : List.of(finding),
                    policy,
                    Instant.ofEpochSecond(60L * minute),
                    step == 'X');
            instances = transition.kept;
            char phase = instances.isEmpty()
                    ? '.'
                    : ".pf"
                            .charAt(List.of("ok", "pending", "firing")
                                    .indexOf(instances.getFirst().state()));
            seen.append(!transition.toAnnounce.isEmpty() ? 'F' : !transition.recovered.isEmpty() ? ',' : phase);
        }
        return seen.toString();
    }
}
