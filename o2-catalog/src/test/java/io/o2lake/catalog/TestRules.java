package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static io.o2lake.catalog.TestingCatalog.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestRules extends OnBothDatabases {
    private static final Instant TICK = Instant.parse("2026-03-01T10:00:00Z");

    @Test
    void onlyTheLatestClaimCanFinish() {
        create("a");
        StoredRule frozen =
                catalog.rules().claimDue(5, Duration.ZERO).getFirst().rule();
        Rules.Claim second = catalog.rules().claimDue(5, Duration.ZERO).getFirst();
        catalog.rules().renew(List.of(second), LONG);
        assertThat(catalog.rules().claimDue(5, LONG)).isEmpty();

        assertThat(catalog.rules().finish(run(frozen, "lost"))).isFalse();
        assertThat(catalog.deliveries().count()).isZero();
        assertThat(catalog.rules().finish(run(second.rule(), "sent"))).isTrue();
        assertThat(catalog.rules().finish(run(second.rule(), "again"))).isFalse();
        assertThat(catalog.ruleHistory().waiting(10))
                .extracting(RuleHistory.Entry::json)
                .containsExactly("sent");

        // A renewal that comes late must not hold a rule that nobody runs.
        catalog.rules().renew(List.of(second), LONG);
        StoredRule third = catalog.rules().claimDue(5, LONG).getFirst().rule();
        catalog.rules().update(third.draft());
        assertThat(catalog.rules().finish(run(third, "outdated"))).isFalse();
    }

    @Test
    void schedulersThatClaimAtOnceGetEachRuleOnce() throws Exception {
        IntStream.range(0, 60).forEach(rule -> create("r" + rule));
        List<String> claimed = Collections.synchronizedList(new ArrayList<>());
        Concurrently.run(4, _ -> {
            for (List<Rules.Claim> claims = catalog.rules().claimDue(3, LONG);
                    !claims.isEmpty();
                    claims = catalog.rules().claimDue(3, LONG)) {
                assertThat(claims).hasSizeLessThanOrEqualTo(3);
                claims.forEach(claim -> claimed.add(claim.rule().id()));
            }
            return true;
        });
        assertThat(claimed).hasSize(60).doesNotHaveDuplicates();
    }

    @Test
    void filesAndCheckpointCommitTogether() {
        create("a");
        StoredRule frozen =
                catalog.rules().claimDue(1, Duration.ZERO).getFirst().rule();
        StoredRule current = catalog.rules().claimDue(1, LONG).getFirst().rule();

        assertThat(publish("first", frozen)).isEqualTo(Statements.Outcome.OVERTAKEN);
        assertThat(lake.files(app)).isEmpty();
        assertThat(catalog.rules().find("default", "a").orElseThrow().doneThrough())
                .isEqualTo(Instant.EPOCH);

        assertThat(publish("second", current)).isEqualTo(Statements.Outcome.PUBLISHED);
        assertThat(lake.files(app)).hasSize(1);
        assertThat(catalog.rules().find("default", "a").orElseThrow().doneThrough())
                .isEqualTo(TICK);
    }

    @Test
    void lettersOfARuleLeaveInOrder() {
        create("a");
        StoredRule rule = catalog.rules().find("default", "a").orElseThrow();
        Deliveries deliveries = catalog.deliveries();
        deliveries.add(rule, List.of(letter("z", "pager"), letter("y", "pager"), letter("z", "pager")));

        Deliveries.Claim first = Iterables.getOnlyElement(deliveries.claimDue(5, LONG));
        assertThat(first.letter().id()).isEqualTo("z");
        deliveries.retryLater(first, Duration.ZERO, "refused");
        assertThat(Iterables.getOnlyElement(deliveries.claimDue(5, LONG)).attempts())
                .isEqualTo(2);
        deliveries.add(rule, List.of(letter("x", "chat")));
        assertThat(deliveries.claimDue(5, LONG))
                .extracting(claim -> claim.letter().id())
                .containsExactly("x");
        assertThat(deliveries.troubles("default")).containsExactly(new Deliveries.Trouble("a", "pager", "refused"));

        deliveries.finish(first, List.of());
        assertThat(deliveries.claimDue(5, Duration.ZERO))
                .extracting(claim -> claim.letter().id())
                .containsExactly("y");
        deliveries.postpone("default", "pager", LONG);
        assertThat(deliveries.claimDue(5, LONG)).isEmpty();
    }

    private void create(String id) {
        catalog.rules().create(new StoredRule.Draft(id, "default", "", "", "{}", true), Instant.EPOCH);
    }

    private Statements.Outcome publish(String statement, StoredRule rule) {
        List<LakeFile> files = List.of(file(app, 1));
        catalog.statements().stage(statement, app.id(), keys(files));
        return catalog.statements()
                .publish(statement, app, false, files, Rules.finishing(List.of(run(rule, statement))));
    }

    private static Rules.Run run(StoredRule rule, String mark) {
        return new Rules.Run(rule, TICK, "{}", TICK, List.of(letter(mark, "pager")), List.of(mark));
    }

    private static Deliveries.Letter letter(String id, String destination) {
        return new Deliveries.Letter(id, destination, "{}");
    }
}
