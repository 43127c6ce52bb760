package io.o2lake.catalog;

import static io.o2lake.catalog.TestingCatalog.LONG;
import static io.o2lake.catalog.TestingCatalog.file;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.o2lake.testing.Concurrently;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestMergeJobs extends OnBothDatabases {
    @Test
    void concurrentClaimsNeverShareAJob() throws Exception {
        lake.publish(
                app,
                LongStream.range(0, 60)
                        .mapToObj(hour -> file(app, hour * FileKey.HOUR_MICROS))
                        .toArray(LakeFile[]::new));
        List<List<Long>> claimed = Concurrently.run(
                6,
                _ -> Stream.generate(() -> catalog.jobs().claimDue(LONG))
                        .takeWhile(Optional::isPresent)
                        .limit(61)
                        .map(job -> job.orElseThrow().hour())
                        .toList());
        assertThat(Iterables.concat(claimed)).hasSize(60).doesNotHaveDuplicates();
    }

    @Test
    void aCompactorThatLostItsLeaseChangesNothing() {
        List<LakeFile> inputs = lake.publish(app, file(app, 1), file(app, 2));
        MergeJob lost = catalog.jobs().claimDue(Duration.ZERO).orElseThrow();
        LakeFile refused = file(app, 1, 2, 2);
        assertThat(catalog.publications().stage(lost, refused.key())).isPresent();
        MergeJob taken = lake.claim();

        assertThat(catalog.publications().swap(lost, inputs, refused)).isFalse();
        assertThat(catalog.publications().stage(lost, file(app, 1).key())).isEmpty();
        assertThat(catalog.jobs().renew(lost, LONG)).isFalse();
        catalog.jobs().complete(lost);
        catalog.jobs().retryLater(lost, Duration.ZERO);
        assertThat(catalog.jobs().claimDue(LONG)).isEmpty();
        assertThat(lake.files(app)).containsExactlyInAnyOrderElementsOf(inputs);

        LakeFile output = file(app, 1, 2, 2);
        assertThat(lake.swap(taken, inputs, output)).isTrue();
        assertThat(lake.files(app)).containsExactly(output);
    }

    @Test
    void aSwapNeedsEveryInputLiveAndItsOutputUnclaimed() {
        List<LakeFile> inputs = lake.publish(app, file(app, 1), file(app, 2));
        MergeJob job = lake.claim();
        LakeFile claimed = file(app, 1, 2, 2);
        assertThat(catalog.publications().stage(job, claimed.key())).isPresent();
        lake.ageUploads();
        catalog.publications().claimAbandoned(LONG, 10);
        assertThat(catalog.publications().swap(job, inputs, claimed)).isFalse();

        LakeFile rewritten = file(app, 2);
        assertThat(lake.swap(job, inputs.subList(1, 2), rewritten)).isTrue();
        assertThat(lake.swap(job, inputs, file(app, 1, 2, 2))).isFalse();
        assertThat(lake.files(app)).containsExactly(rewritten, inputs.getFirst());
    }

    @Test
    void aFileThatComesDuringAJobIsLeftToTheNext() {
        MergeJobs jobs = catalog.jobs();
        lake.publish(app, file(app, 1));
        MergeJob first = lake.claim();
        lake.publish(app, file(app, 2));
        assertThat(catalog.files().mergeable(first)).hasSize(1);
        jobs.complete(first);

        MergeJob second = lake.claim();
        assertThat(catalog.files().mergeable(second)).hasSize(2);
        lake.publish(app, file(app, 3));
        jobs.awaitQuiet(second, LONG);

        jobs.awaitQuiet(lake.claim(), LONG);
        assertThat(jobs.claimDue(LONG)).isEmpty();
        lake.publish(app, file(app, 4));
        jobs.complete(lake.claim());
        assertThat(lake.database.number("SELECT count(*) FROM merge_jobs")).isZero();
    }

    @Test
    void forcingOutlastsAJobThatWasClaimedBeforeIt() {
        MergeJobs jobs = catalog.jobs();
        lake.publish(app, file(app, lake.daysAgo(-0.5)));
        MergeJob before = lake.claim();
        assertThat(before.quietMicros()).isNegative();
        jobs.forceAll();
        assertThat(jobs.claimForced(LONG)).isEmpty();
        jobs.complete(before);
        assertThat(jobs.forcedCount()).isEqualTo(1);

        jobs.retryLater(jobs.claimForced(LONG).orElseThrow(), LONG);
        assertThat(jobs.dueCount()).isZero();
        jobs.complete(jobs.claimForced(LONG).orElseThrow());
        assertThat(jobs.forcedCount()).isZero();
    }
}
